// DSH's sessions as this tab knows them, and loading their history.
import { createMemo } from 'solid-js'
import { delay } from '../delay.ts'
import { nodeKeyOf, type Line } from './line.ts'
import type { Page } from './port.ts'
import type { Context } from './services.ts'
import { follow, holdsWithin, MOMENT_MS, WAIT_MS } from './stores.ts'

/** DSH reports no failure to load older history. It only brings nothing. */
const FRUITLESS_LOADS = 3

export type Sessions = Pick<
  Page,
  | 'sessionCount'
  | 'session'
  | 'isRunning'
  | 'isArchived'
  | 'whenUnarchived'
  | 'hold'
  | 'preload'
  | 'loadMessage'
  | 'imageUrl'
  | 'readImage'
>

export function createSessions(ctx: Context, line: () => Line): Sessions {
  const sessions = ctx.get('sessions')
  const workspaces = ctx.get('workspaces').list
  const byId = follow(sessions.list, list => list.byId)
  const archivedIds = follow(workspaces, list => list.archivedSessionIds)
  const archived = createMemo(() => new Set(archivedIds()))
  const hold: Page['hold'] = sessionId => line().retain(sessionId).release

  return {
    sessionCount: follow(sessions.list, list => list.ids.length),
    isRunning: sessionId => byId()[sessionId]?.running === true,
    isArchived: sessionId => archived().has(sessionId),
    whenUnarchived: id => holdsWithin(MOMENT_MS, workspaces, list => !list.archivedSessionIds.includes(id)),
    hold,

    session(sessionId) {
      const row = sessions.list.getSnapshot().byId[sessionId]
      return row && { title: row.displayTitle, promptedAt: row.updatedAt, subagent: row.origin === 'subagent' }
    },

    async preload(sessionId) {
      if (!(await holdsWithin(WAIT_MS, sessions.list, list => list.byId[sessionId]))) return undefined
      const { ready, release } = line().retain(sessionId)
      // A history that fails to load is DSH's to report, once the session is open.
      await Promise.race([ready().catch(() => {}), delay(WAIT_MS)])
      return release
    },

    async loadMessage(sessionId, messageId) {
      const session = sessions.binding(sessionId)?.session
      for (let fruitless = 0; fruitless < FRUITLESS_LOADS;) {
        const nodes = line().loadedNodes(sessionId)
        if (!session?.getSnapshot().hasMore || !nodes || nodes.includes(nodeKeyOf(messageId))) return true
        const deadline = Date.now() + WAIT_MS
        await Promise.race([session.loadOlder().catch(() => {}), delay(WAIT_MS)])
        // The user, or another call of this, may have asked first.
        do await delay(fruitless * MOMENT_MS)
        while (session.getSnapshot().loadingOlder && Date.now() < deadline)
        if (Date.now() >= deadline) break
        fruitless = line().loadedNodes(sessionId)?.[0] === nodes[0] ? fruitless + 1 : 0
      }
      return false
    },

    imageUrl: (sessionId, { attachment }) =>
      line()
        .imageUrl(sessionId, attachment)
        .catch(() => undefined),

    async readImage(sessionId, { attachment }) {
      // DSH 0.2 gives an image only while its session is held.
      let release: (() => void) | undefined
      try {
        release = hold(sessionId)
        const bytes = await (await fetch(await line().imageUrl(sessionId, attachment))).blob()
        return new File([bytes], attachment.name ?? '', { type: bytes.type })
      } catch {
        return undefined
      } finally {
        release?.()
      }
    },
  }
}
