// Everything that can be asked of the host half, checked and taken in turn. The endpoints and the service both call it.
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { Mutex } from 'async-mutex'
import type { Result } from '../core/failure.ts'
import type { EditReply, EditRequest, Method, ReplyOf, RequestOf } from '../core/protocol.ts'
import { edit } from './edit.ts'
import { statusOf, workingVersions, type Plugin } from './plugin.ts'
import { exchange, handbacks, listArchived, preview } from './queries.ts'
import { refuse, report, toResult } from './refusal.ts'
import { checked, isRequest } from './schemas.ts'
import { settle } from './settle.ts'
import { Sidebar } from './sidebar.ts'

/** An edit that succeeded is on record for good. This many of the latest answers, refusals too, are also in memory. */
const REMEMBERED_ANSWERS = 256

type Handlers = { [Name in Method]: (request: RequestOf<Name>) => ReplyOf<Name> | Promise<ReplyOf<Name>> }

export const METHODS = Object.keys(isRequest)

const isMethod = (name: string): name is Method => METHODS.includes(name)

export class Operations {
  readonly #plugin: Plugin
  readonly #sidebar: Sidebar
  readonly #locks = new Map<string, Mutex>()
  readonly #answers = new Map<string, Promise<EditReply>>()

  constructor(plugin: Plugin) {
    this.#plugin = plugin
    this.#sidebar = new Sidebar(plugin)
    plugin.host.onReady(() => {
      // Taking a conversation's turn settles what a crash left pending in it.
      for (const { source } of plugin.store.unfinished()) this.#inTurn(source, () => {}).catch(report)
    })
  }

  readonly #handlers: Handlers = {
    status: () => statusOf(this.#plugin),
    panels: () => readFile(join(import.meta.dirname, 'panels.js'), 'utf8'),
    conversation: ({ sessionId }) =>
      this.#inTurn(sessionId, () => ({
        status: statusOf(this.#plugin),
        edits: this.#plugin.store.lineage.editsOf(sessionId),
        handbacks: handbacks(this.#plugin, sessionId),
        movedTo: this.#sidebar.movedTo(sessionId),
      })),
    working: ({ sessionId }) => workingVersions(this.#plugin, sessionId),
    preview: request => preview(this.#plugin, request),
    exchange: request => exchange(this.#plugin, request),
    edit: async request => {
      const reply = await this.#editOnce(request)
      // For a repeat too: another tab may have archived the version since the first answer.
      await this.#handlers.reveal(reply)
      return reply
    },
    reveal: ({ sessionId }) => this.#inTurn(sessionId, () => this.#sidebar.reveal(sessionId).then(() => null)),
    arrive: request => this.#inTurn(request.sessionId, () => this.#sidebar.arrive(request)),
    takeHandback: ({ id }) => {
      const record = this.#plugin.store.unfinished().find(({ session, state }) => session === id && state !== 'pending')
      if (record) this.#plugin.store.conclude({ ...record, queue: [] })
      return null
    },
    listArchived: ({ limit }) => listArchived(this.#plugin).slice(0, limit),
    restore: async ({ sessionIds }) => {
      for (const sessionId of sessionIds) await this.#inTurn(sessionId, () => this.#sidebar.restore(sessionId))
      return null
    },
    setPreference: ({ key, value }) => this.#plugin.store.setOverride(key, value).then(() => statusOf(this.#plugin)),
  }

  call<Name extends Method>(method: Name, request: unknown): Promise<Result<ReplyOf<Name>>> {
    return toResult(() => this.#handlers[method](checked(method, request)))
  }

  serve(method: string, request: unknown): Promise<Result<unknown>> {
    return isMethod(method) ? this.call(method, request) : toResult(() => refuse('bad-request', 'no such method'))
  }

  /** Archives one session, with the same care as after an edit. */
  async archive(sessionId: string): Promise<void> {
    if (!(await this.#plugin.host.readLog(sessionId))) refuse('session-not-found')
    const obstacle = await this.#inTurn(sessionId, () => this.#sidebar.hide(sessionId))
    if (obstacle) refuse('not-archived', obstacle)
  }

  /** Resolves when what is under way has ended, so that a config reload cuts no edit short. */
  async drain(): Promise<void> {
    while (this.#locks.size > 0) await Promise.all([...this.#locks.values()].map(lock => lock.waitForUnlock()))
  }

  #editOnce(request: EditRequest): Promise<EditReply> {
    const answer =
      this.#answers.get(request.requestId) ??
      this.#inTurn(request.sessionId, async () => {
        const earlier = this.#plugin.store.recordOfRequest(request.requestId)
        if (earlier?.state === 'pending') refuse('failed', 'an earlier try of this edit could not be settled')
        const { session, message } = earlier ?? (await edit(this.#plugin, request))
        return { sessionId: session, messageId: message.id }
      })
    this.#answers.set(request.requestId, answer)
    for (const oldest of this.#answers.keys()) {
      if (this.#answers.size <= REMEMBERED_ANSWERS) break
      this.#answers.delete(oldest)
    }
    return answer
  }

  /** Runs `work` alone among the operations on a session's conversation. */
  async #inTurn<Value>(sessionId: string, work: () => Value | Promise<Value>): Promise<Value> {
    const { store } = this.#plugin
    // A branch that is still pending belongs to the conversation of its source.
    const root = store.lineage.rootOf(
      store.unfinished().find(({ session }) => session === sessionId)?.source ?? sessionId,
    )
    const lock = this.#locks.get(root) ?? new Mutex()
    this.#locks.set(root, lock)
    const release = await lock.acquire()
    try {
      for (const record of store.unfinished()) {
        if (record.state === 'pending' && store.lineage.rootOf(record.source) === root)
          await settle(this.#plugin, record).catch(report)
      }
      return await work()
    } finally {
      release()
      if (!lock.isLocked()) this.#locks.delete(root)
    }
  }
}
