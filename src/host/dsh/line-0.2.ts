// DSH 0.2.0-rc.2 to 0.2.3, written from its source. Its own fork cuts exactly, but the child inherits the inbox.
import { lastOf, setAfter, type Log, type ModelChoice } from '../../core/log/log.ts'
import { permissionsSetAfter } from '../../core/log/permissions.ts'
import { planModeOf, type Agent, type Context, type Line, type SessionHeader } from './line.ts'

interface Observation {
  header: SessionHeader
  events: readonly { type: string }[]
  projections?: { values: { worktree?: { worktree: { path: string }; owned: boolean }[] } }
  inheritedEventCount: number
}

interface AgentModel {
  current(): ModelChoice | undefined
  select(choice: ModelChoice): void
}

export function line02(root: Context): Line {
  const controller = (): any => root.get('sessionController')
  const rename: Line['rename'] = (sessionId, title) => controller().rename({ sessionId, title })

  async function observe<Value>(
    sessionId: string,
    projectionMode: 'all' | 'none',
    read: (seen: Observation) => Value,
  ): Promise<Value> {
    const observation = await root.get('sessionQuery').observeSession(sessionId, { projectionMode })
    try {
      return read(observation)
    } finally {
      observation[Symbol.dispose]()
    }
  }

  async function load(sessionId: string): Promise<Agent> {
    const { agent, error } = await controller().resolveAgent(sessionId)
    if (!agent) throw new Error(error.message)
    return agent
  }

  /** The controller's `selectModel` would also change the user's default. Before 0.2.1 the only other way is private. */
  function modelOf(agent: Agent & { model?: AgentModel }): AgentModel {
    if (agent.model) return agent.model
    const { agents } = controller()
    if (!agents?.selectForNextRequest) throw new Error('DSH lacks agent.model and sessionController.agents')
    return {
      current: () => agents.selectionFor(agent).current,
      select: choice => agents.selectForNextRequest(agent, choice),
    }
  }

  /** Archiving deletes a worktree that the session made, ignored files included, unless a visible session holds it. */
  async function losesWorktree(sessionId: string, stays: string | undefined): Promise<boolean> {
    const owned = await observe(sessionId, 'all', ({ projections, events, inheritedEventCount }) => {
      if (!projections) throw new Error('no projections')
      const { worktree } = projections.values
      if (!worktree && events.slice(inheritedEventCount).some(({ type }) => type.includes('worktree/'))) {
        throw new Error('a worktree that no projection describes')
      }
      return (worktree ?? []).filter(entry => entry.owned)
    })
    if (owned.length === 0) return false
    const held = stays === undefined ? [] : await observe(stays, 'all', seen => seen.projections?.values.worktree ?? [])
    return owned.some(({ worktree }) => !held.some(other => other.worktree.path === worktree.path))
  }

  return {
    name: '0.2',
    services: ['sessionController', 'sessionQuery'],
    needs: [
      'sessionController.fork',
      'sessionController.resolveAgent',
      'sessionController.list',
      'sessionController.rename',
      'sessionController.modelCatalog',
      'sessionQuery.observeSession',
      'workspaceRegistry.unarchiveSession',
    ],

    read: sessionId =>
      observe(sessionId, 'none', ({ header, events }) => ({ header, events: events as Log })).catch(error => {
        if (error.code === 'SESSION_QUERY_SESSION_NOT_FOUND') return undefined
        throw error
      }),

    rename,
    list: () => controller().list({}, new AbortController().signal),

    async models(sessionId) {
      const [agent, catalog] = await Promise.all([load(sessionId), controller().modelCatalog()])
      return { current: modelOf(agent).current() ?? catalog.default, groups: catalog.groups }
    },

    jobOwner: agent => agent.id,
    omitsHistoryImages: () => true,

    async fork({ source, cut, model, plan, announce }) {
      const { sessionId } = await controller()
        .fork({ sessionId: source.id, atSeq: cut.length - 1 })
        .catch(async (error: any) => {
          if (error.code === 'session/workspace-attach-failed') await announce(error.details.sessionId)
          throw error
        })
      await announce(sessionId)
      const agent = await load(sessionId)
      // Before the settings, which may leave a notice in it.
      agent.inbox.clear()

      modelOf(agent).select(model)
      // As DSH's own setters do. Setting the preset by name would refuse a custom pair.
      for (const { type, data } of permissionsSetAfter(source.events, cut.length)) agent.session.append(type, data)
      const teams = setAfter(source.events, 'team/mode', cut.length)
      if (teams) agent.session.append(teams.type, teams.data)
      const planMode = planModeOf(root, agent)
      if (planMode) planMode.set(agent, plan)
      else if (plan || lastOf(source.events, 'plan/mode')?.data.active) throw new Error('DSH lacks planMode')
      const title = setAfter(source.events, 'session/title', cut.length)
      if (title) await rename(sessionId, title.data.title)
      return agent
    },

    async archiveObstacle(sessionId, stays) {
      // The question that DSH asks before archiving. It is the one place that knows of schedules.
      const activity = await root.waterfall('workspace/session-activity', { sessionId }, async () => [])
      if (activity.length > 0) return 'working'
      return (await losesWorktree(sessionId, stays).catch(() => true)) ? 'worktree' : undefined
    },

    unarchive: sessionId => root.get('workspaceRegistry').unarchiveSession(sessionId),
  }
}
