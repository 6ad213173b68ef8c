// Builds the port from what the DSH lines share, and picks the line by what the host offers.
import { offers } from '../../core/offers.ts'
import { activity } from './activity.ts'
import { archiving } from './archive.ts'
import { attachments } from './attachments.ts'
import { createBranch } from './branch.ts'
import { endpoint } from './endpoint.ts'
import { belongings } from './inherit/belongings.ts'
import { canHandOverJobs } from './inherit/jobs.ts'
import { line01, type Context01 } from './line-0.1.ts'
import { line02, type Context02 } from './line-0.2.ts'
import { workspaceOf, type Line } from './line.ts'
import { checkMentions } from './mentions.ts'
import { models } from './models.ts'
import { rowOf } from './parents.ts'
import type { Host } from './port.ts'
import { canSeed } from './seeded.ts'
import type { Context } from './services.ts'
import { toolHooks } from './tool-hooks.ts'

export type { Context }

/** Enough to report a problem and to restore an archived original. The rest is checked, not waited for. */
const SERVICES = ['connection', 'storageDomain', 'workspaceRegistry']

const NEEDS = [
  'agents.get',
  'agents.list',
  'sessions.flush',
  'llm.resolveCallConfig',
  'llm.resolveModelInfo',
  'attachments.saveImages',
  'workspaceRegistry.archiveSession',
  'workspaceRegistry.list',
]

/** Calls `start` when DSH is up, and the function that it resolves to when the plugin unloads. */
export function connect(ctx: Context, start: (host: Host) => Promise<() => Promise<void>>): void {
  ctx.inject(SERVICES, scope => void scope.effect(() => start(createHost(scope))))
}

function createHost(ctx: Context): Host {
  // Calls go through the root, so that an edit under way outlives a config reload. Reading `root` throws on 0.2.3.
  const root: Context = Reflect.get(ctx, Symbol.for('cordis.root')) ?? Reflect.get(ctx, 'root')
  const [root01, root02] = [root as Context01, root as Context02]
  const [older, newer] = [line01(root01), line02(root02)]
  const line = (): Line => (root01.get('apiProxy') && !root02.get('sessionController') ? older : newer)
  const registry = root.get('workspaceRegistry')
  const dataFolder = (): string => root.get('dshHomePath')('data', 'chat-edit')
  const working = activity(root, line)

  return {
    ...working,
    ...models(root, line),
    ...attachments(root),
    ...belongings(ctx, root, line, working.workOf),
    contract: () => ({
      line: line().name,
      missing: [...NEEDS, ...line().needs].filter(path => !offers(root, path)),
      gaps: [
        ...(canHandOverJobs(root) ? [] : ['jobs' as const]),
        ...(canSeed(root) ? [] : ['rewriting' as const]),
        ...line().gaps,
      ],
    }),
    dataFolder,
    homeFolder: () => root.get('dshHomePath')(),
    tools: toolHooks(ctx, root, line, dataFolder),
    patchFile: () => line().patchFile() ?? 'cordis.patch.yml',

    async readLog(id) {
      const found = await line().read(id)
      if (!found) return undefined
      const { header, events, inherited } = found
      return { id, events, inherited, subagent: header.origin === 'subagent', folder: header.cwd }
    },

    workspaceOf: sessionId => workspaceOf(root, sessionId)?.path,

    promptedAt: sessionIds => line().promptedAt(sessionIds),
    checkMentions: checkMentions(root, line),
    branch: plan => createBranch(root, line(), plan),
    rename: (sessionId, title) => line().rename(sessionId, title),

    archivedIds: () => registry.archivedSessionIds,
    async archiveObstacle(sessionId, stays) {
      // A queue outlasts a restart. A log that DSH cannot load holds none that could run.
      const queue = root.get('agents').get(sessionId) ? [] : await working.queueOf(sessionId).catch(() => [])
      return queue.length + working.workOf(sessionId).length > 0 ? 'working' : line().archiveObstacle(sessionId, stays)
    },
    ...archiving(ctx, root, sessionId => (registry.unarchiveSession ? newer : older).unarchive(sessionId)),
    async carryPin(from, to) {
      if (from.some(sessionId => registry.pinnedSessionIds?.includes(sessionId))) await registry.pinSession?.(to)
    },

    async readStorage(name, tables) {
      const unchecked = { valueSchema: { parse: (value: unknown) => value } }
      const spec = { name, version: 1, tables: Object.fromEntries(tables.map(table => [table, unchecked])) }
      const domain = await root.get('storageDomain').open(spec)
      const records = tables.map(table => new Map(domain.table(table).entries()))
      await domain.close()
      return records
    },

    // DSH forwards only a fixed list of events to its pages. This one does nothing there for an id that is not DSH's.
    tellTabs: change => root.emit('cordis/inspect-query-resolved', { requestId: 'chat-edit', ...change }),

    onReady(listener) {
      for (const { services } of [older, newer]) ctx.inject(services, () => void listener())
    },

    onIdle(listener) {
      ctx.on('agent/status', ({ agent, status }) => status === 'idle' && listener(rowOf(root, agent)))
    },

    onArchiveChange(listener) {
      // The registry takes the new state just after its storage domain reports it.
      ctx.on('domain/changed', ({ domain }) => domain === 'workspace' && setImmediate(listener))
    },

    serve: endpoint(ctx),
  }
}
