// A DSH plugin that lets the benchmark store long logs, call the `chatEdit` service and look inside the host process.
import { Session } from 'node:inspector/promises'
import { setTimeout as delay } from 'node:timers/promises'
import { lengthen } from './long-log.ts'

export const inject = ['agents', 'connection', 'sessions', 'sessionPersistence', 'workspaceRegistry']

function before(service, method, listener) {
  const prototype = Object.getPrototypeOf(service)
  const original = prototype[method]
  prototype[method] = function (...args) {
    listener()
    return original.apply(this, args)
  }
}

export function apply(ctx) {
  const inspector = new Session()
  inspector.connect()
  const { agents, sessions, sessionPersistence, workspaceRegistry } = ctx
  const now = () => performance.timeOrigin + performance.now()

  /** When the newest session was asked for and made, and when the newest turn began. */
  const marks = {}
  before(agents, 'create', () => (marks.creating = now()))
  ctx.on('agent/created', () => void (marks.created = now()))
  ctx.on('agent/status', ({ status }) => void (status === 'running' && (marks.running = now())))

  let logsRead = 0
  before(sessionPersistence, 'inspect', () => (logsRead += Number(new Error().stack.includes('/dist/'))))

  let chunkInterval = 0
  ctx.on('llm/stream', async function* (_, next) {
    for await (const chunk of next()) {
      if (chunkInterval) await delay(chunkInterval)
      yield chunk
    }
  })

  const methods = {
    /** Stores a session with the turns of `from` repeated. */
    async lengthen({ from, turns }) {
      const { header, events } = sessions.get(from)
      const id = `session-${crypto.randomUUID()}`
      await sessionPersistence.create({ ...header, id })
      await sessionPersistence.append(id, lengthen(events, turns))
      const workspace = workspaceRegistry.list().find(({ sessionIds }) => sessionIds.includes(from))
      await workspace.attachSession(id)
      return id
    },

    /** The last typed messages of a loaded session, without sending its whole history. */
    lastTyped: ({ sessionId, count }) =>
      sessions
        .get(sessionId)
        .events.filter(({ type, data }) => type === 'user/message' && data.source.kind === 'user')
        .slice(-count)
        .map(({ seq, data }) => ({ seq, id: data.id })),

    loaded: () => agents.list().map(({ id }) => id),
    marks: () => marks,
    /** How many logs the plugin has read. */
    logsRead: () => logsRead,
    pace: ({ ms }) => void (chunkInterval = ms),
    idle: ({ sessionId }) => agents.get(sessionId).whenIdle(),

    async service({ method, argument }) {
      const start = performance.now()
      const result = await ctx.get('chatEdit')[method](argument)
      if (!result.ok) throw new Error(`chatEdit.${method}: ${JSON.stringify(result)}`)
      return { ms: performance.now() - start, sessionId: result.value?.sessionId }
    },

    async heap() {
      await inspector.post('HeapProfiler.collectGarbage')
      return process.memoryUsage().heapUsed
    },

    inspect: ({ method, params }) => inspector.post(method, params),
  }

  ctx.connection.rpc.handle(
    '/bench',
    async (method, payload) => ({ ok: true, value: (await methods[method](payload)) ?? null }),
    { authority: 'loopback' },
  )
}
