// Everything that can be asked of the host half, checked and taken in turn. The endpoints and the service both call it.
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Result } from '../core/failure.ts'
import type { EditReply, EditRequest, Method, ReplyOf, RequestOf } from '../core/protocol.ts'
import { edit } from './edit.ts'
import { Locks } from './locks.ts'
import { statusOf, workingVersions, type Plugin } from './plugin.ts'
import { exchange, handbacks, listArchived, preview } from './queries.ts'
import { refuse, report, toResult } from './refusal.ts'
import { checked, isMethod } from './requests.ts'
import { Sidebar } from './sidebar.ts'

/** An edit that succeeded is on record for good. This many of the latest answers, refusals too, are also in memory. */
const REMEMBERED_ANSWERS = 256

type Handlers = { [Name in Method]: (request: RequestOf<Name>) => ReplyOf<Name> | Promise<ReplyOf<Name>> }

export class Operations {
  readonly plugin: Plugin
  readonly #sidebar: Sidebar
  readonly #locks: Locks
  readonly #answers = new Map<string, Promise<EditReply>>()

  constructor(plugin: Plugin) {
    this.plugin = plugin
    this.#locks = new Locks(plugin)
    this.#sidebar = new Sidebar(plugin)
    plugin.host.onReady(() => {
      // Taking a conversation's lock settles what a crash left pending in it.
      for (const { source } of plugin.store.unfinished()) this.#locks.hold(source, () => {}).catch(report)
    })
  }

  readonly #handlers: Handlers = {
    status: () => statusOf(this.plugin),
    panels: () => readFile(join(import.meta.dirname, 'panels.js'), 'utf8'),
    conversation: ({ sessionId }) =>
      this.#locks.hold(sessionId, () => ({
        status: statusOf(this.plugin),
        edits: this.plugin.store.lineage.editsOf(sessionId),
        handbacks: handbacks(this.plugin, sessionId),
        destination: this.#sidebar.destinationOf(sessionId),
      })),
    working: ({ sessionId }) => workingVersions(this.plugin, sessionId),
    preview: request => preview(this.plugin, request),
    exchange: request => exchange(this.plugin, request),
    edit: async request => {
      const reply = await this.#editOnce(request)
      // For a repeat too: another tab may have archived the version since the first answer.
      await this.#handlers.reveal(reply)
      return reply
    },
    reveal: ({ sessionId }) => this.#locks.hold(sessionId, () => this.#sidebar.reveal(sessionId).then(() => null)),
    arrive: request => this.#locks.hold(request.sessionId, () => this.#sidebar.arrive(request)),
    takeHandback: ({ id }) => {
      const record = this.plugin.store.unfinishedRecord(id)
      if (record && record.state !== 'pending') this.plugin.store.conclude({ ...record, queue: [] })
      return null
    },
    listArchived: ({ limit }) => listArchived(this.plugin).slice(0, limit),
    restore: async ({ sessionIds }) => {
      for (const sessionId of sessionIds) await this.#locks.hold(sessionId, () => this.#sidebar.restore(sessionId))
      return null
    },
    setPreference: ({ key, value }) => this.plugin.store.setOverride(key, value).then(() => statusOf(this.plugin)),
  }

  /** Rejects with a refusal. `toResult` turns that into what a caller gets. */
  async run<Name extends Method>(method: Name, request: unknown): Promise<ReplyOf<Name>> {
    return this.#handlers[method](checked(method, request))
  }

  serve(method: string, request: unknown): Promise<Result<unknown>> {
    return toResult(() => (isMethod(method) ? this.run(method, request) : refuse('bad-request', 'no such method')))
  }

  /** Archives one session, with the same care as after an edit. */
  async archive(sessionId: string): Promise<void> {
    if (!(await this.plugin.host.readLog(sessionId))) refuse('session-not-found')
    const obstacle = await this.#locks.hold(sessionId, () => this.#sidebar.hide(sessionId))
    if (obstacle) refuse('not-archived', obstacle)
  }

  drain(): Promise<void> {
    return this.#locks.drain()
  }

  #editOnce(request: EditRequest): Promise<EditReply> {
    const answer =
      this.#answers.get(request.requestId) ??
      this.#locks.hold(request.sessionId, async () => {
        const earlier = this.plugin.store.recordOfRequest(request.requestId)
        if (earlier?.state === 'pending') refuse('failed', 'an earlier try of this edit could not be settled')
        const { session, message } = earlier ?? (await edit(this.plugin, request))
        return { sessionId: session, messageId: message.id }
      })
    this.#answers.set(request.requestId, answer)
    for (const oldest of this.#answers.keys()) {
      if (this.#answers.size <= REMEMBERED_ANSWERS) break
      this.#answers.delete(oldest)
    }
    return answer
  }
}
