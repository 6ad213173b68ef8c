// DSH 0.1. Its own fork cannot cut before the first turn or inside one, so the branch is created directly.
import { fileURLToPath } from 'node:url'
import { randomUUID } from 'node:crypto'
import { endsStep, isTyped, skim, type Log, type ModelChoice } from '../../core/log/log.ts'
import { hasSchedule } from '../../core/log/queue.ts'
import { buildSeed } from '../../core/log/seed.ts'
import { titleOf } from '../../core/log/settings.ts'
import { copyRatings, type Ratings } from './inherit/ratings.ts'
import { unload } from './inherit/unload.ts'
import type { Line, ModelGroup } from './line.ts'
import { createSeeded } from './seeded.ts'
import type { Context, Session, SessionHeader } from './services.ts'

type ApiResult<Value> = { ok: true; value: Value } | { ok: false; error: { message: string } }
type ApiCall<Payload, Value> = (request: { rpcId: string; payload: Payload }) => Promise<{ result: ApiResult<Value> }>

interface Services01 {
  apiProxy: {
    sessions: {
      models: ApiCall<{ sessionId: string }, { current: ModelChoice; groups: ModelGroup[] }>
      rename: ApiCall<{ sessionId: string; title: string }, unknown>
    }
  }
  messageFeedback: Ratings | undefined
  sessionPersistence: { inspect(sessionId: string): Promise<{ meta: SessionHeader; events: Log }> }
  sessionProjectionCache:
    | {
        cachedSnapshot(
          header: SessionHeader,
        ): { values: { sessionListMetadata?: { lastPromptAt: number | null } } } | undefined
      }
    | undefined
  sessionProjections:
    { listeners?: Iterable<(session: Session, key: string, value: unknown, seq: number) => void> } | undefined
  sessions: { get(sessionId: string): Session | undefined }
  workspaceRegistry: {
    /** Of every session that DSH found at start-up, or has put in a workspace since. */
    headers?: ReadonlyMap<string, SessionHeader>
    enqueueOperation(operation: () => Promise<void>): Promise<void>
    requireState(): { archivedSessionIds: string[] }
    setState(state: { archivedSessionIds: string[] }): Promise<void>
  }
}

interface Events01 {
  'agent/request'(step: unknown, next: () => Promise<ModelChoice>): Promise<ModelChoice>
  'system-prompt/assemble'(prompt: unknown, step: unknown, next: () => Promise<{ variables: object }>): Promise<object>
}

export type Context01 = Context<Services01, Events01>

async function ask<Payload, Value>(call: ApiCall<Payload, Value>, payload: Payload): Promise<Value> {
  const { result } = await call({ rpcId: randomUUID(), payload })
  if (!result.ok) throw new Error(result.error.message)
  return result.value
}

export function line01(root: Context01): Line {
  const api = (): Services01['apiProxy']['sessions'] => root.get('apiProxy').sessions

  /** DSH tells pages of a title only when it changes, so they would list a seeded session under its folder's name. */
  function publishTitle(session: Session, seed: Log): void {
    const title = titleOf(seed)
    if (!title) return
    for (const listener of root.get('sessionProjections')?.listeners ?? [])
      listener(session, 'title', title.text, title.seq)
  }

  const read: Line['read'] = async sessionId => {
    try {
      const { meta, events } = await root.get('sessionPersistence').inspect(sessionId)
      return { header: meta, events, inherited: meta.seedLength ?? 0 }
    } catch (error) {
      if (/^session ".*" not found$/s.test((error as Error).message)) return undefined
      throw error
    }
  }

  /** A schedule outlasts a restart, and fires again once its session is opened. One in the seed is not its own. */
  async function isScheduled(sessionId: string): Promise<boolean> {
    const log = await read(sessionId).catch(() => undefined)
    return log !== undefined && hasSchedule(skim(log.events, log.header.seedLength))
  }

  return {
    name: '0.1',
    // DSH resolves plugins from the profile's folder.
    patchFile: () => root.baseUrl && fileURLToPath(new URL('cordis.patch.yml', root.baseUrl)),
    services: ['apiProxy', 'sessionPersistence'],
    gaps: [],
    needs: [
      'apiProxy.sessions.models',
      'agents.create',
      'sessionPersistence.inspect',
      'workspaceRegistry.enqueueOperation',
      'workspaceRegistry.requireState',
      'workspaceRegistry.setState',
    ],

    read,
    rename: (sessionId, title) => ask(api().rename, { sessionId, title }),

    // DSH's own list opens every stored log, which takes seconds among thousands. This asks what that list asks.
    async promptedAt(sessionIds) {
      const [cache, sessions] = [root.get('sessionProjectionCache'), root.get('sessions')]
      const { headers } = root.get('workspaceRegistry')
      const times = new Map<string, number>()
      for (const id of sessionIds) {
        const cold = sessions.get(id) ? undefined : headers?.get(id)
        const log = cold ? undefined : await read(id)
        const prompted = cold
          ? cache?.cachedSnapshot(cold)?.values.sessionListMetadata?.lastPromptAt
          : log?.events.findLast(isTyped)?.time
        const header = cold ?? log?.header
        if (header) times.set(id, Math.max(header.createdAt ?? 0, prompted ?? 0))
      }
      return times
    },

    models: sessionId => ask(api().models, { sessionId }),
    jobOwner: agent => agent,
    omitsHistoryImages: () => false,
    authoredBy: plugin => ({ kind: 'plugin', plugin }),
    sharesSubagents: () => true,
    copyRatings: (from, to) => copyRatings(root.get('messageFeedback'), from, to),
    unload: sessionId => unload(root, sessionId),

    async fork(plan) {
      const { source, rewritten, cut, model, planMode } = plan
      const seed = buildSeed(rewritten ?? source.events, cut, planMode)
      const agent = await createSeeded<Context01>(root, plan, {
        seed,
        preset: root.get('sessions').get(source.id)?.header.agentPreset,
        header: { parentSession: source.id, seedLength: seed.length },
        // A rewritten log names its model itself, and the user may pick another before anything runs.
        setup: agentContext => rewritten ?? useModelForFirstStep(agentContext, model),
      })
      publishTitle(agent.session, seed)
      return agent
    },

    hasSchedule: isScheduled,
    archiveObstacle: async sessionId => ((await isScheduled(sessionId)) ? 'working' : undefined),

    // There is no public way. Writing the storage domain instead would be undone by the registry's cached state.
    unarchive(sessionId) {
      const registry = root.get('workspaceRegistry')
      return registry.enqueueOperation(() => {
        const state = registry.requireState()
        return registry.setState({
          ...state,
          archivedSessionIds: state.archivedSessionIds.filter(id => id !== sessionId),
        })
      })
    },
  }
}

/** DSH's `selectModel` would also change the user's default. After one step, the logged request header holds the choice. */
function useModelForFirstStep(agentContext: Context01, { provider, model, reasoningEffort }: ModelChoice): void {
  const outermost = { prepend: true }
  const overrideRequest: Events01['agent/request'] = async (_, next) => {
    const { reasoningEffort: _inherited, ...config } = await next()
    return { ...config, provider, model, ...(reasoningEffort && { reasoningEffort }) }
  }
  const overridePrompt: Events01['system-prompt/assemble'] = async (_, __, next) => {
    const prompt = await next()
    return { ...prompt, variables: { ...prompt.variables, provider, model } }
  }
  const listeners = [
    agentContext.on('agent/request', overrideRequest, outermost),
    agentContext.on('system-prompt/assemble', overridePrompt, outermost),
    agentContext.on('session/event', (_, event) => {
      if (endsStep(event)) listeners.forEach(remove => remove())
    }),
  ]
}
