// Runs operations, one at a time in each conversation, and keeps each conversation settled between them.
import { randomUUID } from 'node:crypto'
import type { Arrival } from '../../core/replies.ts'
import { gather } from '../inherit/holdings.ts'
import { unloadArchived } from '../inherit/memory.ts'
import { isWorking, type Plugin } from '../plugin.ts'
import { report } from '../report.ts'
import type { Step } from '../store/journal.ts'
import { followFirstMessages } from './first-message.ts'
import { Locks } from './locks.ts'
import { conclude } from './recover.ts'
import { Rows } from './rows.ts'

/** DSH cannot show an archived session, so the tab that moved the head has this long to open it. */
const TIME_TO_ARRIVE_MS = 3000
/** A job or a sub-agent can end with no turn that tells of it, so a version that only waits for one is watched. */
const WATCH_INTERVAL_MS = 500

export interface Operation<Plan, Reply> {
  /** Changes nothing, and refuses whatever can be refused. */
  plan(): Promise<Plan>
  /** Records each step before it takes it. `conclude` then finishes or undoes them, as it would after a crash. */
  commit(plan: Plan, record: (step: Step) => void): Promise<Reply>
}

export class Engine {
  readonly rows: Rows
  readonly #plugin: Plugin
  readonly #locks = new Locks()
  /** By conversation: the wait for the tab that has moved its head. */
  readonly #arrivals = new Map<string, NodeJS.Timeout>()
  /** By conversation: the watch on work that keeps a version's row. */
  readonly #watches = new Map<string, NodeJS.Timeout>()
  #isClosed = false

  constructor(plugin: Plugin) {
    const { host, store } = plugin
    this.#plugin = plugin
    this.rows = new Rows(plugin)
    host.onWake(session => this.#inBackground(() => this.rows.showWork(session)))
    host.onArchiveChange(() => this.#inBackground(() => this.rows.noticeRestores()))
    host.onIdle(session =>
      this.#inBackground(() => {
        if (store.conversations.hasVersions(session) || store.journal.awaiting(session)) this.settle(session)
      }),
    )
    host.onReady(() => this.#inBackground(() => this.#catchUp()))
  }

  run<Plan, Reply>(session: string, operation: Operation<Plan, Reply>): Promise<Reply> {
    const { store } = this.#plugin
    return this.alone(session, async conversation => {
      const open = { id: randomUUID(), conversation, process: store.process }
      const plan = await operation.plan()
      try {
        return await operation.commit(plan, step => store.journal.record(open, step))
      } finally {
        // If this fails, the steps stay in the journal, and it is tried again.
        await conclude(this.#plugin, open).catch(report)
        this.#awaitArrival(conversation)
      }
    })
  }

  /** Runs `work` as the only thing in a session's conversation, after ending what was left unfinished there. */
  async alone<Value>(session: string, work: (conversation: string) => Promise<Value>): Promise<Value> {
    const { store } = this.#plugin
    const conversation = store.journal.awaiting(session) ?? store.conversations.of(session)
    return this.#locks.hold(conversation, async () => {
      for (const open of store.journal.open()) {
        if (open.conversation === conversation && !store.isAnotherRunningProcess(open.process))
          await conclude(this.#plugin, open).catch(report)
      }
      if (this.#canSee(conversation)) await followFirstMessages(this.#plugin, conversation).catch(report)
      return work(store.conversations.of(session))
    })
  }

  /** A tab has opened a session. If that is the head, the other versions need wait no longer. */
  async arrived(session: string): Promise<Arrival> {
    if (this.#isClosed) return { stillVisible: [] }
    return this.alone(session, async conversation => {
      if (this.#plugin.store.conversations.state(conversation).head !== session) return { stillVisible: [] }
      this.#stopTimer(this.#arrivals, conversation)
      return this.#tidy(conversation)
    })
  }

  /** In the background: ends what is unfinished in a session's conversation, and gives it the rows that it should have. */
  settle(session: string): void {
    this.#inBackground(() =>
      this.alone(session, async conversation => this.#arrivals.has(conversation) || this.#tidy(conversation)),
    )
  }

  /** Lets what is under way end, so that a config reload cuts no edit short. The next start does the rest. */
  async close(): Promise<void> {
    this.#isClosed = true
    await this.#locks.drain()
    for (const timer of [...this.#arrivals.values(), ...this.#watches.values()]) clearTimeout(timer)
  }

  /** What a listener or a timer throws would end DSH. */
  #inBackground(work: () => unknown): void {
    const run = async (): Promise<unknown> => work()
    if (!this.#isClosed) run().catch(report)
  }

  /** Does what a crash cut short, and what nothing listened for while the config was being reloaded. */
  async #catchUp(): Promise<void> {
    const { host, store } = this.#plugin
    const archived = new Set(host.archivedIds())
    const unsettled = [
      ...store.journal.open().map(operation => operation.conversation),
      ...store.conversations.notBegun(),
      ...store.marked('left').filter(session => !archived.has(session)),
    ]
    for (const session of new Set(unsettled)) this.settle(session)
    const working = [...archived].filter(session => isWorking(this.#plugin, session))
    await Promise.all(working.map(session => this.rows.showWork(session)))
  }

  /** False while a conversation is in use in another DSH, whose work this one would take for idleness. */
  #canSee(conversation: string): boolean {
    const { store } = this.#plugin
    return !store.isAnotherRunningProcess(store.conversations.state(conversation).process)
  }

  #awaitArrival(conversation: string): void {
    this.#stopTimer(this.#arrivals, conversation)
    const goOn = (): void => {
      this.#arrivals.delete(conversation)
      this.settle(conversation)
    }
    this.#arrivals.set(conversation, setTimeout(goOn, TIME_TO_ARRIVE_MS).unref())
  }

  async #tidy(conversation: string): Promise<Arrival> {
    this.#stopTimer(this.#watches, conversation)
    if (!this.#canSee(conversation)) return { stillVisible: [] }
    const { head } = this.#plugin.store.conversations.state(conversation)
    // A job keeps no row that would otherwise go.
    await gather(this.#plugin, head, this.rows.plan(conversation).waiting).catch(report)
    const working = this.rows.plan(conversation).waiting
    const stillVisible = await this.rows.tidy(conversation)
    await unloadArchived(this.#plugin, conversation).catch(report)
    const look = (): void => {
      if (working.every(session => isWorking(this.#plugin, session))) return
      this.#stopTimer(this.#watches, conversation)
      this.settle(conversation)
    }
    if (working.length > 0)
      this.#watches.set(conversation, setInterval(() => this.#inBackground(look), WATCH_INTERVAL_MS).unref())
    return { stillVisible }
  }

  #stopTimer(timers: Map<string, NodeJS.Timeout>, conversation: string): void {
    clearTimeout(timers.get(conversation))
    timers.delete(conversation)
  }
}
