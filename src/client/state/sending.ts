// An edit from the send until its version is on screen. The composer is blocked meanwhile, since a message sent now
// would go to the version that the view is about to leave.
import { batch, createEffect, createMemo, createSignal, onCleanup } from 'solid-js'
import { failure, type Failure, type Result } from '../../core/failure.ts'
import type { EditReply } from '../../core/replies.ts'
import { versionIdOf } from '../../core/versions/version.ts'
import type { Page } from '../dsh/port.ts'
import { briefly, type Ask, type Patience } from './ask.ts'
import type { Conversation } from './conversation.ts'
import { commonRequest, readUploads, requestFor, type Edit } from './edit-request.ts'
import type { Navigation } from './navigation.ts'
import type { Settings } from './settings.ts'

const SLOW_MS = 2000

export interface Send extends Edit {
  /** `made`: the host has answered, and the view is on its way. */
  phase: 'waiting' | 'slow' | 'made'
  stopWaiting(): void
}

export interface Sending {
  in(sessionId: string): Send | undefined
  /** Resolves to nothing once the version is made. */
  send(edit: Edit): Promise<Failure | undefined>
}

interface Needs {
  page: Page
  ask: Ask
  settings: Settings
  conversation: Conversation
  navigation: Navigation
}

/** Whether the host may have made the version all the same. */
export const isUncertain = (why: Failure): boolean =>
  ['unreachable', 'stopped-waiting', 'http-error'].includes(why.code)

export function createSending({ page, ask, settings, conversation, navigation }: Needs): Sending {
  const [sends, setSends] = createSignal<Record<string, Send | undefined>>({})
  const set = (sessionId: string, send: Send | undefined): void => void setSends(all => ({ ...all, [sessionId]: send }))

  createEffect(() => {
    for (const send of Object.values(sends()))
      if (send?.phase === 'made' && navigation.move()?.from !== send.sessionId) set(send.sessionId, undefined)
  })

  // It ends just before the new version opens, when DSH gives its composer the focus.
  const blocksComposer = createMemo(
    () => sends()[page.shown() ?? ''] !== undefined && navigation.move()?.phase !== 'opening',
  )
  createEffect(() => blocksComposer() && onCleanup(page.blockComposer()))

  async function post(edit: Edit, isWaiting: () => boolean): Promise<Result<EditReply>> {
    const patience: Patience = misses => isWaiting() && briefly(misses)
    if (edit.rewrite) return ask('rewrite', { ...commonRequest(edit), kind: edit.rewrite }, patience)
    const { added = [] } = edit.draft.changes
    // With nothing to read, the request leaves before the page is redrawn.
    const uploads = added.length > 0 ? await readUploads(added, settings.status()) : undefined
    if (uploads?.ok === false) return uploads
    return ask('edit', requestFor(edit, uploads?.value ?? [], settings.status()), patience)
  }

  return {
    in: sessionId => sends()[sessionId],

    async send(edit) {
      const { sessionId, message, draft } = edit
      const stopped = Promise.withResolvers<Failure>()
      const send: Send = { ...edit, phase: 'waiting', stopWaiting: () => stopped.resolve(failure('stopped-waiting')) }
      const isWaiting = (): boolean => sends()[sessionId]?.stopWaiting === send.stopWaiting
      const answer = post(edit, isWaiting)
      const release = page.hold(sessionId)
      set(sessionId, send)

      // The message's row shows the progress, and the way out. Without that row, nobody could stop a long wait.
      const hasRow = edit.rewrite ? Promise.resolve(true) : page.loadMessage(sessionId, message.id)
      const timer = setTimeout(() => {
        set(sessionId, { ...send, phase: 'slow' })
        page.watch(hasRow.then(has => has || send.stopWaiting()))
      }, SLOW_MS)
      const result = await Promise.race([answer, stopped.promise]).finally(() => clearTimeout(timer))

      // The answer may be lost although this tab has heard of the version.
      const made = result.ok ? result.value.sessionId : isUncertain(result) && conversation.madeBy(draft.id)?.session
      // Where later turns stay, the end of the chat is not where the change is.
      const staysAt = result.ok && edit.rewrite && edit.rewrite !== 'redo' ? result.value : undefined
      const choice = staysAt && {
        messageId: versionIdOf(staysAt.messageId, staysAt.sessionId),
        focus: 'previous' as const,
      }
      batch(() => {
        if (made) navigation.afterEdit(sessionId, made, choice)
        set(sessionId, made ? { ...send, phase: 'made' } : undefined)
      })
      release()
      return made || result.ok ? undefined : result
    },
  }
}
