// The drafts of all messages. They outlast the editor and the page.
import { createEffect } from 'solid-js'
import { createSavedMap, type SavedMap } from '../saved-map.ts'
import type { Conversation } from '../versions/conversation.ts'
import type { Draft } from './draft.ts'

export interface Drafts extends SavedMap<Draft> {
  /** A draft follows its message into every version that inherits it, but not into the user's own fork. */
  keyOf(sessionId: string, messageId: string): string
}

export function createDrafts(conversation: Conversation, isOpen: (messageId: string) => boolean): Drafts {
  const drafts = createSavedMap<Draft>('drafts')

  // A draft whose answer was lost, with the tab or the connection, may have become a version after all.
  // An open editor keeps it: sending it again leads to that version.
  createEffect(() => {
    for (const [key, { requestId }] of drafts.entries()) {
      const made = requestId && conversation.editOf(requestId)
      if (made && !isOpen(made.replaced.id)) void drafts.set(key, undefined)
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
