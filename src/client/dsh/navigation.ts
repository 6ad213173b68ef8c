// DSH's sessions as this tab knows them, and moving between them.
import { createEffect, createSignal, on, onCleanup, type Accessor } from 'solid-js'
import type { Context, Line } from './line.ts'
import type { Dsh } from './port.ts'

const WAIT_MS = 15_000
const MOMENT_MS = 100

export interface HostStore {
  getSnapshot(): any
  subscribe(listener: () => void): () => void
}

/** A signal that follows part of one of DSH's stores, until the calling scope ends. */
export function follow<Value>(store: HostStore, select: (snapshot: any) => Value): Accessor<Value> {
  const [value, setValue] = createSignal(select(store.getSnapshot()))
  onCleanup(store.subscribe(() => setValue(() => select(store.getSnapshot()))))
  return value
}

/** The reply to a request and the update of DSH's lists come over different connections, in either order. */
function holdsWithin(ms: number, store: HostStore, holds: (snapshot: any) => unknown): Promise<boolean> {
  return new Promise(resolve => {
    if (holds(store.getSnapshot())) return resolve(true)
    const end = (held: boolean): void => (unsubscribe(), resolve(held))
    const unsubscribe = store.subscribe(() => holds(store.getSnapshot()) && end(true))
    setTimeout(end, ms, false)
  })
}

const nextTask = (): Promise<void> => new Promise(resolve => setTimeout(resolve))

/** DSH remembers the tab per session, and offers a plugin no call that works on every line. Chat is the first tab. */
function showChatTab(): void {
  const tab = document
    .querySelector<HTMLElement>('[data-chat-edit-presence]')
    ?.closest('header')
    ?.querySelector<HTMLElement>('[role=tab]')
  if (tab?.ariaSelected === 'false') tab.click()
}

type Navigation = Pick<
  Dsh,
  | 'sessionCount'
  | 'session'
  | 'isRunning'
  | 'onShownArchived'
  | 'hold'
  | 'preload'
  | 'loadMessage'
  | 'whenVisible'
  | 'open'
>

export function createNavigation(ctx: Context, line: () => Line, shown: Accessor<string | undefined>): Navigation {
  const sessions = ctx.get('sessions')
  const workspaces: HostStore = ctx.get('workspaces').list
  const byId = follow(sessions.list, list => list.byId)
  const archived = follow<string[]>(workspaces, list => list.archivedSessionIds)
  const hold: Dsh['hold'] = sessionId => line().retain(sessionId).release

  /** The session that is being opened, is on screen, or was a moment ago. */
  let viewed: { sessionId: string } | undefined
  let endOpening = (): void => {}
  let onArchived: ((sessionId: string) => Promise<void>) | undefined

  function reportIfArchived(): void {
    const sessionId = viewed?.sessionId
    if (!sessionId || !archived().includes(sessionId)) return
    viewed = undefined
    // Once DSH has redrawn, so that `shown` is right by then.
    setTimeout(endOpening)
    void onArchived?.(sessionId).finally(hold(sessionId))
  }

  createEffect(on(archived, reportIfArchived))
  createEffect(
    on(shown, sessionId => {
      if (!sessionId) return
      endOpening()
      const current = (viewed = { sessionId })
      const release = hold(sessionId)
      // DSH clears the screen, and 0.2 drops the composer, before it tells of an archiving. So the session is held for
      // a moment more. Not for good: a user who went to "New session" has left it.
      onCleanup(() =>
        setTimeout(() => {
          if (viewed === current) viewed = undefined
          release()
        }, MOMENT_MS),
      )
    }),
  )

  return {
    sessionCount: follow(sessions.list, list => list.ids.length),
    isRunning: sessionId => byId()[sessionId]?.running === true,

    session(sessionId) {
      const row = sessions.list.getSnapshot().byId[sessionId]
      return (
        row && {
          title: row.displayTitle,
          promptedAt: row.updatedAt,
          subagent: row.origin === 'subagent',
        }
      )
    },

    onShownArchived: listener => void (onArchived = listener),
    hold,

    async preload(sessionId) {
      const isListed = await holdsWithin(WAIT_MS, sessions.list, list => list.byId[sessionId])
      if (!isListed) throw new Error('DSH did not list the session')
      const { ready, release } = line().retain(sessionId)
      // A history that fails to load is DSH's to report, once the session is open.
      await ready().catch(() => {})
      return release
    },

    async loadMessage(sessionId, messageId) {
      const session = sessions.binding(sessionId)?.session
      const deadline = Date.now() + WAIT_MS
      while (
        session?.getSnapshot().hasMore &&
        line().hasLoaded(sessionId, messageId) === false &&
        Date.now() < deadline
      ) {
        await session.loadOlder()
        await nextTask()
      }
    },

    whenVisible: sessionId => holdsWithin(MOMENT_MS, workspaces, list => !list.archivedSessionIds.includes(sessionId)),

    async open(sessionId) {
      showChatTab()
      if (shown() === sessionId) return
      await new Promise<void>(resolve => {
        endOpening()
        endOpening = resolve
        setTimeout(resolve, WAIT_MS)
        line().open(sessionId)
        viewed = { sessionId }
        reportIfArchived()
      })
      showChatTab()
    },
  }
}
