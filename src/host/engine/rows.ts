// Gives sessions their sidebar rows and takes them away, as core/versions/rows.ts says.
import type { Arrival, Obstacle } from '../../core/replies.ts'
import { planRows, type RowPlan } from '../../core/versions/rows.ts'
import { isWorking, type Plugin } from '../plugin.ts'
import { report } from '../report.ts'
import type { RowMark } from '../store/store.ts'
import { carryOver } from './head.ts'

export class Rows {
  readonly #plugin: Plugin
  /** Being unarchived by this class, as opposed to by the user. */
  readonly #showing = new Set<string>()
  /** The archived sessions as last seen. */
  #archived: Set<string>

  constructor(plugin: Plugin) {
    this.#plugin = plugin
    this.#archived = new Set(plugin.host.archivedIds())
  }

  plan(conversation: string): RowPlan {
    const { host, store } = this.#plugin
    const archived = new Set(host.archivedIds())
    return planRows({
      head: store.conversations.state(conversation).head,
      rows: store.conversations.sessionsOf(conversation).filter(session => !archived.has(session)),
      wasLeft: session => store.markOf(session) === 'left',
      isWorking: session => isWorking(this.#plugin, session),
    })
  }

  /** Archives the versions that should have no row. Gives those that have to keep it for now. */
  async tidy(conversation: string): Promise<Arrival['stillVisible']> {
    const { host, store } = this.#plugin
    const { head } = store.conversations.state(conversation)
    const { hide, waiting } = this.plan(conversation)
    // Hiding the others for a head that was deleted would leave the conversation with no row.
    if (hide.length > 0 && !(await host.readLog(head))) return []
    if (hide.length > 0) await carryOver(this.#plugin, { pin: hide, name: [head, ...hide] }, head)
    const obstacles = new Map<string, Obstacle | undefined>(waiting.map(session => [session, 'working']))
    for (const session of hide) obstacles.set(session, await this.hide(session, head))
    return [...obstacles].flatMap(([sessionId, obstacle]) => (obstacle ? { sessionId, obstacle } : []))
  }

  /** Archives a session, unless that would hide work or lose a worktree that `stays` does not hold. */
  async hide(session: string, stays?: string): Promise<Obstacle | undefined> {
    const { host, store } = this.#plugin
    const before = store.markOf(session)
    try {
      const obstacle = await host.archiveObstacle(session, stays)
      if (obstacle) return obstacle
      // First, since a tab that shows it asks where to go the moment that it is archived.
      store.setMark(session, 'left')
      await host.archive(session)
    } catch (error) {
      this.#mark(session, before)
      // A session that was deleted has no row to keep.
      if ((await host.readLog(session).catch(() => 'unreadable')) === undefined) return undefined
      report(error)
      return 'refused'
    }
    if (!isWorking(this.#plugin, session)) return undefined
    // It woke while it was being archived.
    await this.show(session)
    return 'working'
  }

  async show(session: string): Promise<void> {
    const { host, store } = this.#plugin
    if (host.archivedIds().includes(session)) {
      this.#showing.add(session)
      await host.unarchive(session).finally(() => this.#showing.delete(session))
    }
    this.#archived.delete(session)
    // The head, or a session with no versions, has no other row to give way to.
    const { head } = store.conversations.state(store.conversations.of(session))
    if (session === head && store.markOf(session) === 'left') this.#mark(session, undefined)
  }

  /** Gives a session its row back for good. */
  async restore(session: string): Promise<void> {
    await this.show(session)
    this.#keep(session)
  }

  /** Where a tab that wants this session should go. Nowhere, if the user archived it. */
  destinationOf(session: string): string | undefined {
    const { host, store } = this.#plugin
    const hasRow = (id: string): boolean => !host.archivedIds().includes(id)
    if (hasRow(session)) return session
    const { head } = store.conversations.state(store.conversations.of(session))
    return store.markOf(session) === 'left' && hasRow(head) ? head : undefined
  }

  /** Takes no lock and does not wait, since DSH 0.2 drops the message of a step that finds its session archived. */
  async showWork(session: string): Promise<void> {
    const { host, store } = this.#plugin
    if (!host.archivedIds().includes(session)) return
    if (store.conversations.hasVersions(session) || store.markOf(session) || store.isIncomplete())
      await this.show(session)
  }

  /** DSH 0.2 has an Unarchive of its own. A version that comes back that way was restored by the user too. */
  noticeRestores(): void {
    const now = new Set(this.#plugin.host.archivedIds())
    for (const session of this.#archived) if (!now.has(session) && !this.#showing.has(session)) this.#keep(session)
    this.#archived = now
  }

  #keep(session: string): void {
    this.#mark(session, this.#plugin.store.conversations.hasVersions(session) ? 'kept' : undefined)
  }

  /** A row comes back even when the store cannot be written. */
  #mark(session: string, mark: RowMark | undefined): void {
    try {
      this.#plugin.store.setMark(session, mark)
    } catch (error) {
      report(error)
    }
  }
}
