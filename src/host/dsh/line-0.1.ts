// DSH 0.1. Its own fork cannot cut before the first turn or inside one, so the branch is created directly.
import { randomUUID } from 'node:crypto'
import { lastOf, type ModelChoice } from '../../core/log/log.ts'
import type { Agent, Context, Line } from './line.ts'
import type { RawEvent } from './merge-chunks.ts'
import { buildSeed } from './seed.ts'

export function line01(root: Context): Line {
  async function api(method: string, payload: object): Promise<any> {
    const { result } = await root.get('apiProxy').sessions[method]({ rpcId: randomUUID(), payload })
    if (!result.ok) throw new Error(result.error.message)
    return result.value
  }

  const read: Line['read'] = async sessionId => {
    try {
      const { meta, events } = await root.get('sessionPersistence').inspect(sessionId)
      return { header: meta, events }
    } catch (error) {
      if (/^session ".*" not found$/s.test((error as Error).message)) return undefined
      throw error
    }
  }

  return {
    name: '0.1',
    services: ['apiProxy', 'sessionPersistence'],
    needs: [
      'apiProxy.sessions.models',
      'agents.create',
      'sessionPersistence.inspect',
      'workspaceRegistry.enqueueOperation',
      'workspaceRegistry.requireState',
      'workspaceRegistry.setState',
    ],

    read,
    rename: (sessionId, title) => api('rename', { sessionId, title }),
    list: () => api('list', {}),
    models: sessionId => api('models', { sessionId }),
    jobOwner: agent => agent,
    omitsHistoryImages: () => false,

    async fork({ source, cut, model, plan, announce }) {
      const { header } = root.get('sessions').get(source.id)
      const presets = root.get('agentPresets')
      const chosen = lastOf(source.events, 'agent-preset/selected')?.data.agentPreset
      const agentPreset: string | undefined = presets && (chosen ?? header.agentPreset ?? presets.defaultId)
      const sessionId = `session-${randomUUID()}`
      const seed = buildSeed(source.events, cut, plan)
      // The calling context owns the agent: made through the plugin's, it would die with the next config reload.
      const { agent } = await root.get('agents').create({
        sessionId,
        seed,
        meta: {
          cwd: header.cwd,
          parentSession: source.id,
          seedLength: seed.length,
          ...(agentPreset && { agentPreset }),
        },
        agentOptions: { provider: model.provider, model: model.model },
        async setup(agentContext: Context) {
          useModelForFirstStep(agentContext, model)
          // DSH neither lists nor stores the session before this has ended, and drops it if this fails.
          await Promise.all([announce(sessionId), presets?.mount(agentContext, agentPreset)])
        },
      })
      const workspace = root
        .get('workspaceRegistry')
        .list()
        .find((each: any) => each.sessionIds.includes(source.id))
      // The first step would wait for this flush anyway.
      await Promise.all([workspace?.attachSession(sessionId), root.get('sessions').flush(agent.session)])
      return agent as Agent
    },

    async archiveObstacle(sessionId) {
      // A schedule outlasts a restart, and fires again once its session is opened.
      const log = await read(sessionId).catch(() => undefined)
      return log && hasSchedule(log.events, log.header.seedLength ?? 0) ? 'working' : undefined
    },

    // There is no public way. Writing the storage domain instead would be undone by the registry's cached state.
    unarchive(sessionId) {
      const registry = root.get('workspaceRegistry')
      return registry.enqueueOperation(() => {
        const state = registry.requireState()
        return registry.setState({
          ...state,
          archivedSessionIds: state.archivedSessionIds.filter((id: string) => id !== sessionId),
        })
      })
    },
  }
}

/** DSH's `selectModel` would also change the user's default. After one step, the logged request header holds the choice. */
function useModelForFirstStep(agentContext: Context, { provider, model, reasoningEffort }: ModelChoice): void {
  const outermost = { prepend: true }
  const overrideRequest = async (_: unknown, next: () => Promise<ModelChoice>): Promise<ModelChoice> => {
    const { reasoningEffort: _inherited, ...config } = await next()
    return { ...config, provider, model, ...(reasoningEffort && { reasoningEffort }) }
  }
  const overridePrompt = async (
    _: unknown,
    __: unknown,
    next: () => Promise<{ variables: object }>,
  ): Promise<object> => {
    const prompt = await next()
    return { ...prompt, variables: { ...prompt.variables, provider, model } }
  }
  const listeners = [
    agentContext.on('agent/request', overrideRequest, outermost),
    agentContext.on('system-prompt/assemble', overridePrompt, outermost),
    agentContext.on('session/event', (_: unknown, event: RawEvent) => {
      if (event.type === 'step/end') listeners.forEach(remove => remove())
    }),
  ]
}

/** A session owns only the schedules that it made after its seed. */
function hasSchedule(events: readonly RawEvent[], seedLength: number): boolean {
  const active = new Map<string, string>()
  for (const { type, seq, data } of events) {
    if (type !== 'schedule/change' || seq < seedLength) continue
    if (data.operation === 'create') active.set(data.schedule.id, data.schedule.kind)
    else if (data.operation === 'delete' || active.get(data.id) !== 'every') active.delete(data.id)
  }
  return active.size > 0
}
