// A DSH in memory, with the part of its API that the tests use as a user would. host.ts is its port.
import { EventEmitter } from 'node:events'
import { setImmediate as nextTask } from 'node:timers/promises'
import type { Block, LogEvent, Message, ModelChoice } from '../../src/core/log/log.ts'
import { isPlanning, titleOf } from '../../src/core/log/settings.ts'
import type { ToolListener } from '../../src/host/dsh/tool-port.ts'
import { VISION_MODEL } from '../harness/dsh.ts'
import { Faults } from './faults.ts'
import { FakeSession, type ModelRequest, type Surroundings } from './session.ts'

type Part = { type: 'text'; text: string } | { type: 'image'; name: string; mediaType: string; data: string }

export const toBlock = (part: Part): Block =>
  part.type === 'text'
    ? part
    : {
        type: 'image',
        attachment: {
          attachmentId: part.data.slice(0, 200),
          name: part.name,
          mediaType: part.mediaType,
          bytes: Buffer.byteLength(part.data, 'base64'),
        },
      }

export class FakeDsh implements Surroundings {
  readonly home: string
  readonly workspace: string
  readonly sessions = new Map<string, FakeSession>()
  readonly archived = new Set<string>()
  readonly scheduled = new Set<string>()
  readonly requests: ModelRequest[] = []
  readonly faults = new Faults()
  /** `wake` and `idle` with a session's id, `archive`, and `tabs` with what the plugin tells them. */
  readonly events = new EventEmitter().setMaxListeners(0)
  /** The session that was last made by an edit. */
  lastBranch: string | undefined

  /** What the plugin has registered to run before each turn. */
  onTurn: ((sessionId: string, arriving: Message[]) => Promise<string | undefined>) | undefined
  /** It hears nothing unless a test calls it, so that other tests start no worker. */
  toolListener: ToolListener | undefined
  canHandOverJobs = true

  #gate = Promise.withResolvers<void>()
  #clock = 0

  constructor(folder: string) {
    this.home = `${folder}/home`
    this.workspace = `${folder}/workspace`
  }

  released = (): Promise<void> => this.#gate.promise

  release(): void {
    this.#gate.resolve()
    this.#gate = Promise.withResolvers()
  }

  beforeStep = ({ id }: FakeSession): Promise<void> | undefined =>
    this.faults.strike(id === this.lastBranch ? 'send' : 'step')

  beforeTurn = ({ id }: FakeSession, arriving: Message[]): Promise<string | undefined> | undefined =>
    this.onTurn?.(id, arriving)

  onStatus(session: FakeSession, status: 'wake' | 'idle'): void {
    if (status === 'wake') session.promptedAt = ++this.#clock
    this.events.emit(status, session.id)
  }

  newSession = (folder: string | undefined, model: ModelChoice, seed?: LogEvent[]): FakeSession =>
    new FakeSession(this, folder, model, seed)

  session(sessionId: string): FakeSession {
    const session = this.sessions.get(sessionId)
    if (!session) throw new Error(`session "${sessionId}" not found`)
    return session
  }

  setArchived(sessionId: string, isArchived: boolean): void {
    if (isArchived) this.archived.add(this.session(sessionId).id)
    else this.archived.delete(sessionId)
    setImmediate(() => this.events.emit('archive'))
  }

  /** Answers in a later task, by when a turn that waits for nothing has ended. */
  async api(method: string, payload: object = {}): Promise<unknown> {
    const answer = Reflect.get(this.#api, method)(payload)
    await nextTask()
    return answer
  }

  readonly #api = {
    'workspace.create': ({ path }: { path: string }) => ({ workspace: { workspaceId: path } }),

    'workspace.list': () => ({
      archivedSessionIds: [...this.archived],
      items: [...Map.groupBy(this.sessions.values(), session => session.folder)].map(([workspaceId, sessions]) => ({
        workspaceId,
        sessionIds: sessions.map(({ id }) => id).reverse(),
      })),
    }),

    'workspace.archiveSession': ({ sessionId }: { sessionId: string }) => this.setArchived(sessionId, true),

    'session.create': ({ workspaceId, sessionId }: { workspaceId: string; sessionId?: string }) => {
      const session = Object.assign(this.newSession(workspaceId, VISION_MODEL), sessionId && { id: sessionId })
      session.append('sandbox/mode', { mode: 'workspace-write' })
      this.sessions.set(session.id, session)
      return { sessionId: session.id }
    },

    'session.list': () => ({
      items: [...this.sessions.values()].map(session => ({
        sessionId: session.id,
        running: session.isRunning,
        updatedAt: session.promptedAt,
      })),
    }),

    'session.history': ({ sessionId }: { sessionId: string }) => {
      const { events } = this.session(sessionId)
      const sandbox = events.findLast(event => event.type === 'sandbox/mode')
      const values = {
        title: titleOf(events)?.text,
        plan: { active: isPlanning(events) },
        permissions: { currentValue: sandbox?.data.mode },
      }
      return { events: events.map(event => ({ event })), projections: { values } }
    },

    'session.prompt': ({ sessionId, mode, content }: { sessionId: string; mode: string; content: Part[] }) => {
      const message = { id: crypto.randomUUID(), role: 'user', content: content.map(toBlock), source: { kind: 'user' } }
      this.session(sessionId).enqueue(mode === 'steer' ? 'next-step' : 'next-turn', message)
      this.session(sessionId).wake()
    },

    'session.cancel': ({ sessionId }: { sessionId: string }) => this.session(sessionId).cancel({ keepQueue: true }),

    'session.rename': ({ sessionId, title }: { sessionId: string; title: string }) =>
      this.session(sessionId).append('session/title', { title, messageSeqs: [], source: { kind: 'user' } }),

    'commands/execute': ({ args: { agentId, line } }: { args: { agentId: string; line: string } }) => {
      const [command, argument] = line.split(' ')
      if (command === '/plan') this.session(agentId).append('plan/mode', { active: argument !== 'off' })
      else if (command === '/goal') this.session(agentId).setGoal({ id: line, objective: argument, phase: 'active' })
      else this.session(agentId).append('sandbox/mode', { mode: argument })
    },
  }
}
