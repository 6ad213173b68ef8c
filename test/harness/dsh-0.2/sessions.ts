// DSH 0.2's `sessionController` and `sessionQuery`.
import { AsyncLocalStorage } from 'node:async_hooks'
import { worktreesOf } from './workspace.ts'

const failure = (code, message, details) => Object.assign(new Error(message), { code, details })

export function sessionServices(root, settings) {
  async function api(domain, method, payload = {}) {
    const { result } = await root.apiProxy[domain][method]({ rpcId: crypto.randomUUID(), payload })
    if (!result.ok) throw failure(result.error.code, result.error.message)
    return result.value
  }
  const models = modelSelection(root, api)

  /** session-query/session-query/src/observation.ts, 3a39e013. */
  async function observeSession(sessionId, { projectionMode = 'all' } = {}) {
    const { meta, events } = await root.sessionPersistence.inspect(sessionId).catch(error => {
      throw error.message.endsWith('not found') ? failure('SESSION_QUERY_SESSION_NOT_FOUND', error.message) : error
    })
    const { seedLength: _onlyIn01, ...header } = meta
    const inheritedEventCount =
      events.findLast(({ type, data }) => type === 'session/end-seed' && data.inherited)?.seq ?? 0
    const values = settings.release === '0.2.0' ? {} : { worktree: worktreesOf({ events, inheritedEventCount }) }
    const projected = projectionMode === 'all' && !settings.missing.includes('sessionProjections')
    return { header, events, inheritedEventCount, ...(projected && { projections: { values } }), [Symbol.dispose]() {} }
  }

  /** api/session-controller/src/commands.ts and core/session/src/fork.ts, 3a39e013. */
  async function fork({ sessionId, atSeq }) {
    // The same commands.ts at upstream f9c5dd23 (0.1.2-alpha.4) rounds forward as the real DSH here does.
    if (settings.fork === 'forward') return api('sessions', 'fork', { sessionId, atSeq })

    const { header, events } = await observeSession(sessionId)
    if (!events[atSeq]) throw failure('session/fork-unavailable', `no event ${atSeq}`)
    const seed = events.slice(0, atSeq + 1)
    const append = (type, data) => seed.push({ type, seq: seed.length, time: events[atSeq].time, data })
    const turn = seed.findLast(({ type }) => type === 'turn/start' || type === 'turn/end')
    append('session/end-seed', { inherited: true })
    const step = seed.findLast(({ type }) => type === 'step/start' || type === 'step/end')
    if (step?.type === 'step/start') append('step/end', step.data)
    if (turn?.type === 'turn/start') append('turn/end', { turn: turn.data.turn, reason: { kind: 'forked' } })

    const child = `session-${crypto.randomUUID()}`
    const { id: agentPreset } = await root.agentPresets.resolve(header.agentPreset)
    const { provider, model } = root.agentDefaultModel.currentSelection()
    // No parent is recorded. With no `seedLength`, 0.1 rebuilds the inbox from the whole log, as 0.2 always does
    // (core/agent-loop/src/inbox.ts, 3a39e013), so the child inherits whatever was waiting at the cut.
    await root.agents.create({
      sessionId: child,
      seed,
      meta: { cwd: header.cwd, agentPreset },
      agentOptions: { provider, model },
      setup: async scope => void (await root.agentPresets.mount(scope, agentPreset)),
    })
    if (settings.fork === 'unattached')
      throw failure('session/workspace-attach-failed', 'the fork has no workspace', { sessionId: child })
    await root.workspaceRegistry
      .list()
      .find(({ sessionIds }) => sessionIds.includes(sessionId))
      ?.attachSession(child)
    return { sessionId: child }
  }

  /** api/session-controller/src/index.ts, eb0a43c7 and 3a39e013. */
  const sessionController = {
    fork,
    list: (request, signal) => (signal.throwIfAborted(), api('sessions', 'list', request)),
    rename: request => api('sessions', 'rename', request),
    // This also saves the user's default.
    selectModel: request => api('sessions', 'selectModel', request),
    modelCatalog: async () => ({ ...(await api('llm', 'models')), default: root.agentDefaultModel.currentSelection() }),

    async resolveAgent(sessionId) {
      const error = await models.load(sessionId).catch(reason => reason)
      if (error) return { error }
      const agent = root.agents.get(sessionId)
      // core/agent/src/model-selection.ts, 3a39e013.
      const model = { current: () => models.current(agent), select: choice => models.select(agent, choice) }
      agent.model = settings.release === '0.2.0' ? undefined : model
      return { agent }
    },

    // Private, in api/session-controller/src/agent.ts at eb0a43c7, and gone at 3a39e013.
    get agents() {
      if (settings.release !== '0.2.0') return {}
      return { selectionFor: agent => ({ current: models.current(agent) }), selectForNextRequest: models.select }
    },
  }

  return { sessionController, sessionQuery: { observeSession } }
}

/** 0.2 reads and sets a session's model synchronously, and leaves the default alone. 0.1's picker does neither. */
function modelSelection(root, api) {
  const loaded = new Map()
  const keepsDefault = new AsyncLocalStorage()
  let selecting

  const defaults = Object.getPrototypeOf(root.agentDefaultModel)
  const { saveSelection } = defaults
  defaults.saveSelection = async function (choice) {
    if (!keepsDefault.getStore()) await saveSelection.call(this, choice)
  }
  root.on('system-prompt/assemble', async (_, __, next) => (await selecting, next()), { prepend: true })

  return {
    async load(sessionId) {
      const { current, groups } = await api('sessions', 'models', { sessionId })
      const { reasoningEffort, ...route } = current
      const { reasoning } = groups.flatMap(group => group.models).find(({ id }) => id === route.model)
      // An effort that nobody chose is left out.
      loaded.set(sessionId, reasoningEffort === reasoning?.defaultEffort ? route : current)
    },
    current: agent => loaded.get(agent.id),
    select(agent, choice) {
      loaded.set(agent.id, choice)
      selecting = keepsDefault.run(true, () => api('sessions', 'selectModel', { sessionId: agent.id, ...choice }))
    },
  }
}
