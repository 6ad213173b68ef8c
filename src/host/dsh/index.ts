// Builds the port from what the DSH lines share, and picks the line by what the host offers.
import { offers } from '../../core/offers.ts'
import { activity } from './activity.ts'
import { archiving } from './archive.ts'
import { attachments } from './attachments.ts'
import { createBranch } from './branch.ts'
import { carrying } from './carry.ts'
import { endpoint } from './endpoint.ts'
import { line01 } from './line-0.1.ts'
import { line02 } from './line-0.2.ts'
import type { Context, Line } from './line.ts'
import { models } from './models.ts'
import type { Host } from './port.ts'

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
]

/** Calls `start` when DSH is up, and the function that it resolves to when the plugin unloads. */
export function connect(ctx: Context, start: (host: Host) => Promise<() => Promise<void>>): void {
  ctx.inject(SERVICES, scope => void scope.effect(() => start(createHost(scope))))
}

function createHost(ctx: Context): Host {
  // Calls go through the root, so that an edit under way outlives a config reload. Reading `root` throws on 0.2.3.
  const root: Context = (ctx as any)[Symbol.for('cordis.root')] ?? (ctx as any).root
  const [older, newer] = [line01(root), line02(root)]
  const line = (): Line => (root.get('apiProxy') && !root.get('sessionController') ? older : newer)
  const registry = root.get('workspaceRegistry')
  const working = activity(root, line)

  return {
    ...working,
    ...models(root, line),
    ...attachments(root),
    ...carrying(root, line),
    contract: () => ({ line: line().name, missing: [...NEEDS, ...line().needs].filter(path => !offers(root, path)) }),

    async readLog(id) {
      const found = await line().read(id)
      return found && { id, events: found.events, subagent: found.header.origin === 'subagent' }
    },

    async listSessions() {
      const { items } = await line().list()
      return items.map(item => ({ id: item.sessionId, promptedAt: item.updatedAt }))
    },

    branch: plan => createBranch(root, line(), plan),

    archivedIds: () => registry.archivedSessionIds,
    async archiveObstacle(sessionId, stays) {
      // A queue outlasts a restart. A log that DSH cannot load holds none that could run.
      const queue = root.get('agents').get(sessionId) ? [] : await working.queueOf(sessionId).catch(() => [])
      return queue.length > 0 || working.isWorking(sessionId) ? 'working' : line().archiveObstacle(sessionId, stays)
    },
    ...archiving(ctx, root, sessionId => (registry.unarchiveSession ? newer : older).unarchive(sessionId)),

    openStorage(name, tables) {
      const unchecked = { valueSchema: { parse: (value: unknown) => value } }
      return root
        .get('storageDomain')
        .open({ name, version: 1, tables: Object.fromEntries(tables.map(table => [table, unchecked])) })
    },

    onReady(listener) {
      for (const { services } of [older, newer]) ctx.inject(services, () => void listener())
    },

    onArchiveChange(listener) {
      // The registry takes the new state just after its storage domain reports it.
      ctx.on('domain/changed', ({ domain }: { domain: string }) => domain === 'workspace' && setImmediate(listener))
    },

    serve: endpoint(ctx),
  }
}
