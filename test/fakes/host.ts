// The host port on the fake DSH. test/contract/host.test.ts holds it to what the real adapters do.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setImmediate as nextTask, setTimeout as delay } from 'node:timers/promises'
import { hasMessage, type Message } from '../../src/core/log/log.ts'
import { loggedQueue } from '../../src/core/log/queue.ts'
import { buildSeed } from '../../src/core/log/seed.ts'
import { isPlanning } from '../../src/core/log/settings.ts'
import type { ModelOption, Work } from '../../src/core/replies.ts'
import type { Branch, Host } from '../../src/host/dsh/port.ts'
import { TEXT_MODEL, VISION_MODEL } from '../harness/dsh.ts'
import { toBlock, type FakeDsh } from './dsh.ts'
import type { FakeSession } from './session.ts'

const STOP_TIMEOUT_MS = 1000

const MODELS: ModelOption[] = [
  { ...VISION_MODEL, providerName: 'DeepSeek', name: 'DeepSeek-V4-Flash', efforts: [], defaultEffort: 'high' },
  { ...TEXT_MODEL, providerName: 'DeepSeek', name: 'DeepSeek-V4-Pro', efforts: [] },
]

export interface FakeHost extends Host {
  /** Calls an endpoint that the plugin serves. */
  call(method: string, payload: unknown): Promise<unknown>
  /** Ends the plugin's registrations. */
  disconnect(): void
  /** From now on it answers nothing, so whatever the plugin was doing gets no further. */
  kill(): void
}

const typedIn = (session: FakeSession): Message[] => session.waiting.filter(({ source }) => source.kind === 'user')

export function createFakeHost(dsh: FakeDsh): FakeHost {
  const registrations: (() => unknown)[] = []
  let handle: FakeHost['call'] | undefined
  let isKilled = false

  /** Every call that waits passes here. The points are named as in test/fixtures/fault-plugin.ts. */
  async function pass(point: string = ''): Promise<void> {
    await dsh.faults.strike(point)
    if (isKilled) await new Promise(() => {})
  }

  const on = (event: string) => (listener: (sessionId: string) => void) => {
    dsh.events.on(event, listener)
    registrations.push(() => dsh.events.off(event, listener))
  }

  function workOf(sessionId: string): Work[] {
    const session = dsh.sessions.get(sessionId)
    if (!session?.isLoaded) return []
    const goal = session.isGoalArmed ? session.goal : undefined
    const work: Work[] = []
    if (session.isRunning || typedIn(session).length > 0 || goal)
      work.push({ id: `turn ${sessionId}`, kind: 'turn', name: '' })
    if (goal) work.push({ id: `goal ${sessionId}`, kind: 'goal', name: goal.objective })
    for (const [id, { name, isRunning }] of session.jobs) if (isRunning) work.push({ id, kind: 'job', name })
    return work
  }

  function read(sessionId: string): FakeSession | undefined {
    const session = dsh.sessions.get(sessionId)
    if (session?.isUnreadable) throw new Error('corrupt session log')
    return session
  }

  function toBranch(session: FakeSession): Branch {
    async function untilBegun(messageId: string): Promise<void> {
      while (session.isRunning && !hasMessage(session.events, messageId)) await nextTask()
    }
    return {
      id: session.id,
      async inspect() {
        await pass('verify')
        if (dsh.faults.strike('tamper')) session.append('sandbox/mode', { mode: 'danger-full-access' })
        return { log: session.events, inbox: session.waiting }
      },
      async send(messages) {
        await pass('accept')
        const message = messages.at(-1)
        if (!message) return { begun: Promise.resolve() }
        for (const earlier of messages.slice(0, -1)) session.enqueue('next-step', earlier)
        session.enqueue('next-turn', message)
        session.wake()
        await pass('accepted')
        return { begun: untilBegun(message.id) }
      },
    }
  }

  return {
    contract: () => ({ line: 'fake', missing: [], gaps: [] }),
    dataFolder: () => join(dsh.home, 'data', 'chat-edit'),
    patchFile: () => join(dsh.home, 'profiles', 'web', 'cordis.patch.yml'),
    homeFolder: () => dsh.home,
    tools: {
      listen(listener) {
        dsh.toolListener = listener
        return () => dsh.toolListener === listener && (dsh.toolListener = undefined)
      },
      runningTurns: () =>
        [...dsh.sessions.values()].flatMap(({ id, folder, isRunning }) =>
          isRunning && folder ? { sessionId: id, folder } : [],
        ),
    },

    async readLog(id) {
      await pass('cut')
      const session = read(id)
      if (!session) return undefined
      const { events, seedLength, isSubagent, folder } = session
      return { id, events: [...events], inherited: seedLength, subagent: isSubagent, folder }
    },

    workspaceOf: sessionId => (dsh.session(sessionId).isRemote ? undefined : dsh.session(sessionId).folder),

    promptedAt: async ids =>
      new Map(ids.filter(id => dsh.sessions.has(id)).map(id => [id, dsh.session(id).promptedAt])),

    async composerSettings(sessionId) {
      const session = dsh.session(sessionId)
      session.isLoaded = true
      return { model: session.model, planMode: isPlanning(session.events), models: MODELS }
    },

    async takesImages({ model }) {
      await pass('check')
      if (!MODELS.some(option => option.model === model)) throw new Error(`no model ${model}`)
      return model === VISION_MODEL.model
    },
    omitsHistoryImages: () => false,

    async checkMentions(text) {
      for (const [mention, address = ''] of text.matchAll(/dsh-session:([\w-]+)/g)) {
        const id = Buffer.from(address, 'base64url').toString().slice(1, -1)
        if (!dsh.sessions.has(id)) throw new Error(`${mention} does not exist`)
      }
    },

    limits: () => ({
      maxImageBytes: 2 ** 20,
      maxImagesPerMessage: 20,
      maxMessageImageBytes: 2 ** 22,
      mediaTypes: ['image/png', 'image/jpeg', 'image/webp', 'image/gif'],
      files: false,
    }),

    async saveUpload(upload) {
      const block = toBlock({ ...upload, type: 'image' })
      if (block.type !== 'image' || !upload.data.startsWith('iVBOR')) throw new Error('not an image')
      return block
    },

    async branch({ source, rewritten, cut, model, planMode, announce }) {
      await pass('branch')
      const session = dsh.newSession(source.folder, model, buildSeed(rewritten ?? source.events, cut, planMode))
      announce(session.id)
      dsh.sessions.set((dsh.lastBranch = session.id), session)
      await pass('attach')
      for (const message of cut.putBack) session.enqueue('next-step', message)
      return toBranch(session)
    },

    rename: (sessionId, title) => dsh.api('session.rename', { sessionId, title }),

    notice: (text, summary) => ({
      id: crypto.randomUUID(),
      role: 'user',
      content: [{ type: 'text', text }],
      source: { kind: 'plugin', plugin: 'chat-edit', form: 'notice', summary },
    }),

    workOf,

    async queueOf(sessionId) {
      await pass()
      const session = read(sessionId)
      return session ? loggedQueue(session.events.slice(session.seedLength)) : []
    },

    async stop(sessionId, onDiscard, spare = []) {
      const session = dsh.sessions.get(sessionId)
      if (!session?.isLoaded) return true
      const isBranch = sessionId === dsh.lastBranch && !hasAnswered(session)
      const cancel = (): void => {
        if (session.isGoalArmed) session.setGoal({ phase: 'paused' })
        onDiscard(typedIn(session))
        session.cancel({ keepQueue: false })
      }
      const failure = Promise.withResolvers<never>()
      failure.promise.catch(() => {})
      const cancelOnWake = (woken: string): unknown =>
        (async () => woken === sessionId && cancel())().catch(failure.reject)
      await pass(isBranch ? '' : 'cancel')
      dsh.events.on('wake', cancelOnWake)
      try {
        cancel()
        await pass(isBranch ? '' : 'stop')
        for (const [id, job] of session.jobs) job.isRunning &&= spare.includes(id)
        return await Promise.race([
          failure.promise,
          session.idle.then(() => true),
          delay(STOP_TIMEOUT_MS, false, { ref: false }),
        ])
      } finally {
        dsh.events.off('wake', cancelOnWake)
      }
    },

    holdingsOf: sessionId =>
      [...(dsh.sessions.get(sessionId)?.jobs ?? [])].map(([id, { since, isRunning }]) => {
        return { id, kind: 'job', since, isRunning, canMove: dsh.canHandOverJobs }
      }),

    handOver({ id }, to) {
      if (!dsh.session(to).isLoaded) throw new Error(`the session ${to} is not loaded`)
      for (const { jobs } of dsh.sessions.values()) {
        const job = jobs.get(id)
        if (job && jobs.delete(id)) dsh.session(to).jobs.set(id, job)
      }
    },

    hasSchedule: async sessionId => dsh.scheduled.has(sessionId),

    setGoalGoing: (sessionId, goesOn) => dsh.session(sessionId).setGoal({ phase: goesOn ? 'active' : 'paused' }),

    // It has no sub-agents, terminals, files or ratings.
    sharesSubagents: () => false,
    shareSubagentsAmong() {},
    hasTerminal: () => false,
    restoreReads: () => void dsh.faults.strike('reads'),
    copyRatings: () => pass('ratings'),

    loadedIds: () => [...dsh.sessions.values()].flatMap(({ id, isLoaded }) => (isLoaded ? id : [])),
    load: async sessionId => (dsh.session(sessionId).isLoaded = true),
    async unload(sessionId) {
      if (workOf(sessionId).length === 0) dsh.session(sessionId).unload()
    },

    onTurn(listener) {
      dsh.onTurn = listener
      registrations.push(() => (dsh.onTurn = undefined))
    },

    archivedIds: () => [...dsh.archived],
    archiveObstacle: async id =>
      workOf(id).length > 0 || dsh.sessions.get(id)?.waiting.length ? 'working' : undefined,
    archive: sessionId => pass('archive').then(() => dsh.setArchived(sessionId, true)),
    unarchive: sessionId => pass('unarchive').then(() => dsh.setArchived(sessionId, false)),
    carryPin: () => pass('pin'),

    async readStorage(domain, tables) {
      const path = join(dsh.home, 'storages', `${domain}.json`)
      const stored = existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).tables : {}
      return tables.map(table => new Map(Object.entries(stored[table] ?? {})))
    },

    tellTabs: change => void dsh.events.emit('tabs', change),

    onReady: listener => queueMicrotask(listener),
    onWake: on('wake'),
    onIdle: on('idle'),
    onArchiveChange: on('archive'),
    serve: (_, handler) => void (handle = handler),

    // Through JSON, as a request and its answer travel.
    async call(method, payload) {
      if (!handle) throw new Error(`transport failure for /chat-edit/${method}: HTTP 404`)
      return JSON.parse(JSON.stringify(await handle(method, JSON.parse(JSON.stringify(payload)))))
    },

    disconnect() {
      handle = undefined
      for (const remove of registrations.splice(0)) remove()
    },

    kill() {
      isKilled = true
      this.disconnect()
    },
  }
}

/** An unused branch is stopped too, and a fault that is meant for the original must pass it by. */
const hasAnswered = (session: FakeSession): boolean =>
  session.events.length > session.seedLength + session.waiting.length
