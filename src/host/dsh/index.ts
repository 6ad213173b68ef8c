// Builds the port from what the DSH lines share, and picks the line by what the host offers.
import { lastOf, type Attachment } from '../../core/log.ts'
import type { ModelOption } from '../../core/protocol.ts'
import { activity } from './activity.ts'
import { archiving } from './archive.ts'
import { createBranch } from './branch.ts'
import { endpoint } from './endpoint.ts'
import { line01 } from './line-0.1.ts'
import { line02 } from './line-0.2.ts'
import { planModeOf, type Context, type Line, type ModelGroup } from './line.ts'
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

const NO_IMAGES = { maxImageBytes: 0, maxImagesPerMessage: 0, maxMessageImageBytes: 0, mediaTypes: [] }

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

  function isOffered(path: string): boolean {
    const [service = '', ...keys] = path.split('.')
    return typeof keys.reduce((owner, key) => owner?.[key], root.get(service)) === 'function'
  }

  return {
    ...working,
    contract: () => ({ line: line().name, missing: [...NEEDS, ...line().needs].filter(path => !isOffered(path)) }),

    async readLog(id) {
      const found = await line().read(id)
      return found && { id, events: found.events, subagent: found.header.origin === 'subagent' }
    },

    async listSessions() {
      const { items } = await line().list()
      return items.map(item => ({ id: item.sessionId, promptedAt: item.updatedAt }))
    },

    async composerSettings(sessionId) {
      const { current, groups } = await line().models(sessionId)
      const agent = root.get('agents').get(sessionId)
      const plan = planModeOf(root, agent)?.get(agent)
      return { model: current, plan: plan?.pending ?? plan?.active ?? false, models: groups.flatMap(toOptions) }
    },

    async takesImages(choice) {
      await root.get('llm').resolveCallConfig(choice)
      const { inputModalities } = await root.get('llm').resolveModelInfo(choice.provider, choice.model)
      return inputModalities?.includes('image') ?? true
    },

    omitsHistoryImages: () => line().omitsHistoryImages(),

    limits: () => ({
      ...(root.get('attachments')?.imageLimits ?? NO_IMAGES),
      files: isOffered('attachments.saveFile'),
    }),

    async saveUploads(uploads) {
      const store = root.get('attachments')
      const decoded = uploads.map(({ type, name, mediaType, data }) => ({
        type,
        input: { name, mediaType, data: Buffer.from(data, 'base64') },
      }))
      const images = await store.saveImages(decoded.filter(({ type }) => type === 'image').map(({ input }) => input))
      let nextImage = 0
      return Promise.all(
        decoded.map(async ({ type, input: { name, data } }): Promise<Attachment> => ({
          type,
          attachment: type === 'image' ? images[nextImage++] : await store.saveFile({ name, data }),
        })),
      )
    },

    branch: plan => createBranch(root, line(), plan),

    archivedIds: () => registry.archivedSessionIds,
    async archiveObstacle(sessionId, stays) {
      // A queue outlasts a restart. A log that DSH cannot load holds none that could run.
      const queue = root.get('agents').get(sessionId) ? [] : await working.queueOf(sessionId).catch(() => [])
      return queue.length > 0 || working.isWorking(sessionId) ? 'working' : line().archiveObstacle(sessionId, stays)
    },
    ...archiving(ctx, root, sessionId => (registry.unarchiveSession ? newer : older).unarchive(sessionId)),

    async carryPin(from, to) {
      if (from.some(sessionId => registry.pinnedSessionIds?.includes(sessionId))) await registry.pinSession(to)
    },

    async carryTitle(from, to) {
      const [given, own] = [lastOf(from.events, 'session/title'), lastOf(to.events, 'session/title')]
      if (!given || (given.data as any).source?.kind !== 'user' || given.data.title === own?.data.title) return
      if (given.time > (own?.time ?? 0)) await line().rename(to.id, given.data.title)
    },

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

function toOptions(group: ModelGroup): ModelOption[] {
  return group.models.map(({ id, name, reasoning }) => ({
    provider: group.id,
    providerName: group.name,
    model: id,
    name,
    efforts: reasoning?.efforts.map(effort => ({ id: effort.id, name: effort.name })) ?? [],
    defaultEffort: reasoning?.defaultEffort,
  }))
}
