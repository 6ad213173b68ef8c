// The versions of the conversation on screen. One request serves all of its sessions and all of their messages.
import { createEffect, createMemo, createSignal, on, onCleanup, type Accessor } from 'solid-js'
import type { Edit } from '../../core/lineage.ts'
import type { Conversation as Reply } from '../../core/protocol.ts'
import { VersionTree } from '../../core/versions/tree.ts'
import type { Base } from '../base.ts'

export interface Conversation {
  /** False for a session of another conversation, such as a fork that shares message ids with this one. */
  holds(sessionId: string): boolean
  treeOf(sessionId: string): VersionTree | undefined
  edits: Accessor<readonly Edit[]>
  editOf(requestId: string): Edit | undefined
  load(sessionId: string): Promise<Reply | undefined>
}

/** `onOpened` gets the replies that come when the user turns to a conversation, as opposed to updates in the background. */
export function createConversation({ dsh, ask, setStatus }: Base, onOpened: (reply: Reply) => void): Conversation {
  const [known, setKnown] = createSignal<{ sessions: Set<string>; edits: Edit[] }>({ sessions: new Set(), edits: [] })
  const edits = createMemo(() => known().edits)
  const tree = createMemo(
    on([edits, dsh.sessionCount], () => new VersionTree(edits(), id => dsh.session(id)?.promptedAt)),
  )
  const holds = (sessionId: string): boolean => known().sessions.has(sessionId)
  let queueWaits = false
  let requests = 0
  let applied = 0

  async function load(sessionId: string): Promise<Reply | undefined> {
    const number = ++requests
    const result = await ask('conversation', { sessionId })
    if (!result.ok) return undefined
    const reply = result.value
    const sessions = new Set([sessionId, ...reply.edits.flatMap(edit => [edit.source, edit.session])])
    // A slow reply must not replace that of the conversation which the user has since turned to.
    if (number > applied && sessions.has(dsh.shown() ?? sessionId)) {
      applied = number
      queueWaits = reply.handbacks.length > 0
      setStatus(reply.status)
      // Edits are only ever added. Redrawing for an unchanged list would drop the focus in the Versions tab.
      const unchanged = holds(sessionId) && known().edits.length === reply.edits.length
      if (!unchanged) setKnown({ sessions, edits: reply.edits })
    }
    return reply
  }

  async function loadShown(): Promise<void> {
    const sessionId = dsh.shown()
    const reply = sessionId && (await load(sessionId))
    if (reply && dsh.shown() === sessionId) onOpened(reply)
  }

  createEffect(on(dsh.shown, sessionId => void (sessionId && (queueWaits || !holds(sessionId)) && loadShown())))
  // A new session may be a version that another tab made. The host answers once that edit has ended.
  createEffect(
    on(
      dsh.sessionCount,
      () => {
        const sessionId = dsh.shown()
        if (sessionId) void load(sessionId)
      },
      { defer: true },
    ),
  )
  // The config may have been changed in another window.
  addEventListener('focus', loadShown)
  onCleanup(() => removeEventListener('focus', loadShown))

  return {
    holds,
    treeOf: sessionId => (holds(sessionId) ? tree() : undefined),
    edits,
    editOf: requestId => edits().find(edit => edit.requestId === requestId),
    load,
  }
}
