// DSH 0.2's `subagents` service, and sub-agents that run outside its process.

export function subagents(root, settings) {
  const external = new Map()
  const drainChildren = (parent, ids) => root.subagents.drainContinuableChildren(parent, ids)
  const childIdsOf = ({ id }) =>
    root.agents.list().flatMap(child => (child.session.header.parentSession === id ? child.id : []))

  /** subagent/subagent/src/manager.ts and catalog.ts, 26da1105 and 3a39e013. Only the later events name the parent. */
  function startExternal({ sessionId }) {
    const id = crypto.randomUUID()
    const isEarly = settings.release === '0.2.1'
    const info = { id, runId: id, provider: 'codex', local: false, parentSessionId: isEarly ? undefined : sessionId }
    external.set(id, { sessionId, info })
    root.emit('subagent/start', info)
    // Later releases write it too. It is left out for them, so that each source of the parent is tested alone.
    if (isEarly) root.agents.get(sessionId).session.append('subagent/catalog', { childId: id, mode: 'external' })
  }

  /** The same manager: the run ends later, and its notice wakes the parent before the event tells of the end. */
  function interrupt(id, { parentSessionId }) {
    const run = external.get(id)
    if (!run || run.closing) return
    if (settings.release === '0.2.1' && parentSessionId !== run.sessionId) throw new Error('UNAUTHORIZED')
    run.closing = setTimeout(() => {
      const content = [{ type: 'text', text: 'The sub-agent was stopped.' }]
      const source = { kind: 'plugin', plugin: 'subagent' }
      root.agents.get(run.sessionId).followup({ id: crypto.randomUUID(), role: 'user', content, source })
      external.delete(id)
      root.emit('subagent/end', { ...run.info, stopReason: 'aborted' })
    }, 50)
  }

  /** subagent/subagent/src/index.ts: eb0a43c7, 26da1105 and 3a39e013. Each call resolves once the children have reported. */
  const byRelease = {
    '0.2.0': { drainContinuableChildren: drainChildren },
    '0.2.1': { drainChildren, interrupt },
    '0.2.3': { waitForTreeWork: parent => drainChildren(parent, childIdsOf(parent)), interrupt },
  }

  return {
    service: () => byRelease[settings.release],
    controls: { startExternal, external: () => [...external.values()].map(run => run.sessionId) },
  }
}
