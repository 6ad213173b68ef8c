// DSH 0.2's `workspaceRegistry`, and all that archiving sets off there.
import { rm } from 'node:fs/promises'
import { setImmediate as nextTask } from 'node:timers/promises'

/** experimental/worktree/src/projection.ts, d885a4cb and 3a39e013. */
export const worktreesOf = ({ events, inheritedEventCount }) =>
  events
    .filter(({ type }) => type === 'plugin:worktree/created')
    .map(({ seq, data }) => ({ worktree: data, owned: seq >= inheritedEventCount }))

export function workspace(root, sessionQuery, settings) {
  const real = root.workspaceRegistry
  const pinned = new Set()
  const scheduled = new Set()
  const isArchived = sessionId => real.archivedSessionIds.includes(sessionId)

  // api/session-controller/src/archived-session-gate.ts, 3a39e013. The turn has taken its message by now.
  const gate = async ({ agent }, next) => (isArchived(agent.id) ? { kind: 'reject' } : next())
  root.on('agent/pre-step', gate, { prepend: true })

  const reportAs = (kind, isActive) =>
    root.on('workspace/session-activity', async ({ sessionId }, next) => [
      ...(isActive(sessionId) ? [{ kind }] : []),
      ...(await next()),
    ])
  // core/agent/src/archive-admission.ts, eb0a43c7.
  reportAs('turn', sessionId => root.agents.get(sessionId)?.status === 'running')
  // schedule/schedule/src/index.ts, d885a4cb.
  reportAs('schedule', sessionId => scheduled.has(sessionId))

  /** The same two files: the queue is discarded, and schedules are deleted. */
  function stopActivity(sessionId) {
    root.agents.get(sessionId)?.cancel({ kind: 'user' })
    scheduled.delete(sessionId)
  }

  /** experimental/worktree/src/archive.ts, d885a4cb and 3a39e013. Every worktree here counts as clean. */
  async function reclaimWorktree(sessionId) {
    const recordedBy = async id => worktreesOf(await sessionQuery.observeSession(id))
    const own = (await recordedBy(sessionId)).find(({ owned }) => owned)?.worktree
    if (!own) return
    const visible = real.list().flatMap(({ sessionIds }) => sessionIds.filter(id => !isArchived(id)))
    const held = (await Promise.all(visible.map(recordedBy))).flat()
    if (held.every(({ worktree }) => worktree.path !== own.path)) await rm(own.path, { recursive: true })
  }

  /** Starts a turn too late for the activity check, and resolves once it has reached the gate, after `archived`. */
  async function promptBefore(archived, sessionId, text) {
    const agent = root.agents.get(sessionId)
    const assembled = Promise.withResolvers()
    agent.ctx.on('system-prompt/assemble', (_, __, next) => archived.then(next).finally(assembled.resolve))
    const content = [{ type: 'text', text }]
    agent.followup({ id: crypto.randomUUID(), role: 'user', content, source: { kind: 'user' } })
    await assembled.promise.then(nextTask)
  }

  /** workspace/workspace/src/index.ts, 3a39e013. */
  const registry = {
    list: () => real.list(),
    get archivedSessionIds() {
      return real.archivedSessionIds
    },
    get pinnedSessionIds() {
      return [...pinned]
    },

    async archiveSession(sessionId, options) {
      if (isArchived(sessionId)) return
      const activity = await root.waterfall('workspace/session-activity', { sessionId }, async () => [])
      if (activity.length > 0 && !options?.stopActivity) throw new Error(`${sessionId} is active`)
      const archived = real.archiveSession(sessionId)
      if (settings.promptWhileArchiving) await promptBefore(archived, sessionId, settings.promptWhileArchiving)
      await archived
      pinned.delete(sessionId)
      if (options?.stopActivity) stopActivity(sessionId)
      await reclaimWorktree(sessionId)
    },

    unarchiveSession: sessionId =>
      real.enqueueOperation(async () => {
        const archivedSessionIds = real.archivedSessionIds.filter(id => id !== sessionId)
        await real.setState({ ...real.requireState(), archivedSessionIds })
      }),

    async pinSession(sessionId) {
      if (isArchived(sessionId)) throw new Error(`${sessionId} is archived`)
      pinned.add(sessionId)
    },
  }

  const controls = {
    archive: ({ sessionId, ...options }) => registry.archiveSession(sessionId, options),
    unarchive: ({ sessionId }) => registry.unarchiveSession(sessionId),
    pin: ({ sessionId }) => registry.pinSession(sessionId),
    pinned: () => registry.pinnedSessionIds,
    schedule: ({ sessionId }) => void scheduled.add(sessionId),
    scheduled: () => [...scheduled],
  }
  return { registry, controls }
}
