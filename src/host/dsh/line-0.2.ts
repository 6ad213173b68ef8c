// DSH 0.2.0-rc.2 to 0.2.3, written from its source. Its own fork cuts exactly, but the child inherits the inbox.
import { awaitsPlanMode, commandEnds, planModeEvent } from '../../core/log/commands.ts'
import { isAboutWorktree, type Log, type ModelChoice } from '../../core/log/log.ts'
import { isPlanning, settingsChangedAfter, titleSetAfter } from '../../core/log/settings.ts'
import { serviceOf, type Line, type ModelGroup } from './line.ts'
import type { BranchPlan } from './port.ts'
import { createSeeded } from './seeded.ts'
import type { Agent, ArchiveObjection, Context, SessionHeader } from './services.ts'

interface Observation extends Disposable {
  header: SessionHeader
  events: Log
  projections?: { values: { worktree?: { worktree: { path: string }; owned: boolean }[] } }
  inheritedEventCount: number
}

interface AgentModel {
  current(): ModelChoice | undefined
  select(choice: ModelChoice): void
}

interface DshError extends Error {
  code?: string
  details?: { sessionId?: string }
}

interface Services02 {
  profileContext: { patchPath: string } | undefined
  sessionController: {
    fork(request: { sessionId: string; atSeq: number }): Promise<{ sessionId: string }>
    list(request: object, signal: AbortSignal): Promise<{ items: { sessionId: string; updatedAt: number }[] }>
    modelCatalog(): Promise<{ default: ModelChoice; groups: ModelGroup[] }>
    rename(request: { sessionId: string; title: string }): Promise<unknown>
    resolveAgent(sessionId: string): Promise<{ agent: Agent; error?: never } | { agent?: never; error: DshError }>
    /** Private, and needed only before 0.2.1. */
    agents?: {
      selectionFor(agent: Agent): { current: ModelChoice | undefined }
      selectForNextRequest(agent: Agent, choice: ModelChoice): void
    }
  }
  sessionQuery: { observeSession(sessionId: string, options: { projectionMode: 'all' | 'none' }): Promise<Observation> }
  workspaceRegistry: { unarchiveSession(sessionId: string): Promise<void> }
}

export type Context02 = Context<Services02>

export function line02(root: Context02): Line {
  const controller = (): Services02['sessionController'] => root.get('sessionController')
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

  /** The question that DSH asks before archiving. It is the one place that knows of schedules. */
  const activityOf = (sessionId: string): Promise<ArchiveObjection[]> =>
    root.waterfall('workspace/session-activity', { sessionId }, async () => [])

  async function forkAtCut({ source, cut, announce }: BranchPlan): Promise<string> {
    const { sessionId } = await controller()
      .fork({ sessionId: source.id, atSeq: cut.length - 1 })
      .catch((error: DshError) => {
        const unattached = error.code === 'session/workspace-attach-failed' && error.details?.sessionId
        if (unattached) announce(unattached)
        throw error
      })
    announce(sessionId)
    return sessionId
  }

  /** As DSH's fork does, but with no `parentSource`, which would claim that the source holds these very events. */
  async function seedWith(seed: Log, plan: BranchPlan): Promise<string> {
    const preset = await observe(plan.source.id, 'none', ({ header }) => header.agentPreset)
    const options = { inheritedEventCount: seed.length }
    // The seed holds the source's upload receipts. Early releases refuse to load those in a session with no parent.
    const header = { isSeeded: true, parentSession: plan.source.id }
    return (await createSeeded(root, plan, { seed, preset, header, options })).id
  }

  /** Archiving deletes a worktree that the session made, ignored files included, unless a visible session holds it. */
  async function losesWorktree(sessionId: string, stays: string | undefined): Promise<boolean> {
    const owned = await observe(sessionId, 'all', ({ projections, events, inheritedEventCount }) => {
      if (!projections) throw new Error('no projections')
      const { worktree } = projections.values
      if (!worktree && events.slice(inheritedEventCount).some(isAboutWorktree)) {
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
    patchFile: () => root.get('profileContext')?.patchPath,
    services: ['sessionController', 'sessionQuery'],
    gaps: ['subagents', 'ratings', 'unloading'],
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
      observe(sessionId, 'none', ({ header, events, inheritedEventCount }) => ({
        header,
        events,
        inherited: inheritedEventCount,
      })).catch((error: DshError) => {
        if (error.code === 'SESSION_QUERY_SESSION_NOT_FOUND') return undefined
        throw error
      }),

    rename,
    recoverInbox: load,

    async promptedAt(sessionIds) {
      const [asked, { items }] = [new Set(sessionIds), await controller().list({}, new AbortController().signal)]
      return new Map(items.filter(item => asked.has(item.sessionId)).map(item => [item.sessionId, item.updatedAt]))
    },

    async models(sessionId) {
      const [agent, catalog] = await Promise.all([load(sessionId), controller().modelCatalog()])
      return { current: modelOf(agent).current() ?? catalog.default, groups: catalog.groups }
    },

    jobOwner: agent => agent.id,
    omitsHistoryImages: () => true,
    // It would write the kind `plugin`, and then refuse to load the log.
    authoredBy: plugin => ({ kind: `plugin:${plugin}` }),
    // It runs no sub-agent under an archived parent, and its releases address them in three different ways.
    sharesSubagents: () => false,
    // Each rating makes it upload the whole session, unless its telemetry is off.
    copyRatings: async () => {},

    async fork(plan) {
      const { source, rewritten, cut, model, planMode } = plan
      const sessionId = rewritten ? await seedWith(rewritten, plan) : await forkAtCut(plan)
      const log = rewritten ?? source.events
      const agent = await load(sessionId)
      // Before the settings, which may leave a notice in it.
      agent.inbox.clear()

      modelOf(agent).select(model)
      const append = ({ type, data }: { type: string; data: unknown }): unknown => agent.session.append(type, data)
      commandEnds(log, cut.length).forEach(append)
      // As DSH's own setters do. Setting the preset by name would refuse a custom pair.
      settingsChangedAfter(log, cut.length).forEach(append)
      if (awaitsPlanMode(log, cut.length)) append(planModeEvent(isPlanning(log, cut.length)))
      const planning = serviceOf(root, agent, 'planMode')
      if (planning) planning.set(agent, planMode)
      else if (planMode || isPlanning(log)) throw new Error('DSH lacks planMode')
      const title = titleSetAfter(log, cut.length)
      if (title !== undefined) await rename(sessionId, title)
      return agent
    },

    hasSchedule: async sessionId => (await activityOf(sessionId)).some(({ kind }) => kind === 'schedule'),

    async archiveObstacle(sessionId, stays) {
      if ((await activityOf(sessionId)).length > 0) return 'working'
      return (await losesWorktree(sessionId, stays).catch(() => true)) ? 'worktree' : undefined
    },

    unarchive: sessionId => root.get('workspaceRegistry').unarchiveSession(sessionId),
  }
}
