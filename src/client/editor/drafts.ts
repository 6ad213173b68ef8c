// The drafts of all messages. They outlast the editor and the page.
import { createEffect, onCleanup, type Accessor } from 'solid-js'
import { createSavedMap, type SavedMap } from '../saved-map.ts'
import type { Conversation } from '../versions/conversation.ts'
import type { Draft } from './draft.ts'

export interface Drafts extends SavedMap<Draft> {
  /** A draft follows its message into every version that inherits it, but not into the user's own fork. */
  keyOf(sessionId: string, messageId: string): string
}

export function createDrafts(conversation: Conversation, openMessageId: Accessor<string | undefined>): Drafts {
  const drafts = createSavedMap<Draft>('drafts')

  // Not under an open editor, which would then send other text than it shows.
  const refresh = (): Promise<void> => drafts.refresh(() => !openMessageId())
  addEventListener('focus', refresh)
  onCleanup(() => removeEventListener('focus', refresh))

  // A draft whose answer was lost, with the tab or the connection, may have become a version after all.
  // An open editor keeps it: sending it again leads to that version.
  createEffect(() => {
    for (const [key, { requestId }] of drafts.entries()) {
      const made = requestId && conversation.editOf(requestId)
      if (made && made.replaced.id !== openMessageId()) void drafts.set(key, undefined)
    }
  })

  return {
    ...drafts,
    keyOf(sessionId, messageId) {
      const isInherited = ([key]: [string, Draft]): boolean => {
        const [message, session = ''] = key.split(' ')
        return message === messageId && conversation.holds(sessionId) && conversation.holds(session)
      }
      const own = `${messageId} ${sessionId}`
      return drafts.get(own) ? own : (drafts.entries().find(isInherited)?.[0] ?? own)
    },
  }
}
