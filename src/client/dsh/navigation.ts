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
function until(store: HostStore, holds: (snapshot: any) => unknown): Promise<void> {
  return new Promise((resolve, reject) => {
    if (holds(store.getSnapshot())) return resolve()
    const timer = setTimeout(() => (unsubscribe(), reject(new Error('DSH did not list the session'))), WAIT_MS)
    const unsubscribe = store.subscribe(() => {
      if (!holds(store.getSnapshot())) return
      clearTimeout(timer)
      unsubscribe()
      resolve()
    })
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
  let onShown: (() => void) | undefined
  createEffect(on(shown, sessionId => sessionId && onShown?.()))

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

    onShownArchived(listener) {
      // DSH clears the screen, and 0.2 drops the composer, before it tells of the change. So the session is held for a
      // moment more. Not for good: a user who went to "New session" has left it.
      let last: { sessionId: string } | undefined
      createEffect(
        on(shown, sessionId => {
          if (!sessionId) return
          const current = (last = { sessionId })
          const release = hold(sessionId)
          onCleanup(() =>
            setTimeout(() => {
              if (last === current) last = undefined
              release()
            }, MOMENT_MS),
          )
        }),
      )
      createEffect(
        on(archived, ids => {
          const sessionId = last?.sessionId
          if (sessionId === undefined || !ids.includes(sessionId)) return
          last = undefined
          void listener(sessionId).finally(hold(sessionId))
        }),
      )
    },

    hold,

    async preload(sessionId) {
      await until(sessions.list, list => list.byId[sessionId])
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

    whenVisible: sessionId => until(workspaces, list => !list.archivedSessionIds.includes(sessionId)),

    async open(sessionId) {
      showChatTab()
      if (shown() === sessionId) return
      const arrived = new Promise<void>(resolve => {
        onShown = resolve
        setTimeout(resolve, WAIT_MS)
      })
      line().open(sessionId)
      await arrived
      showChatTab()
    },
  }
}
