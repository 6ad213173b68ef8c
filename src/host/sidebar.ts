// Owns which versions of a conversation have a sidebar row.
import { allowsMore } from '../core/log/permissions.ts'
import { preference, type Arrival, type ArrivalRequest, type Obstacle } from '../core/protocol.ts'
import { statusOf, type Plugin } from './plugin.ts'
import { refuse, report } from './refusal.ts'

export class Sidebar {
  readonly #plugin: Plugin
  /** By conversation: the version that was asked for last. It wins when two tabs switch at once. */
  readonly #latest = new Map<string, string>()
  /** Archived by this class since start-up, as opposed to by the user. */
  readonly #archivedHere = new Set<string>()
  /** Being unarchived by this class, as opposed to by the user. */
  readonly #showing = new Set<string>()
  /** The archived sessions as last seen. */
  #archived: Set<string>

  constructor(plugin: Plugin) {
    this.#plugin = plugin
    this.#archived = new Set(plugin.host.archivedIds())
    plugin.host.onArchiveChange(() => this.#noticeRestores())
    const showWorking = (session: string): void => {
      if (plugin.store.answersFor(session)) this.#show(session).catch(report)
    }
    plugin.host.onWake(showWorking)
    // Nothing listened while the config was being reloaded.
    plugin.host.onReady(() => plugin.host.archivedIds().filter(plugin.host.isWorking).forEach(showWorking))
  }

  /** Makes a version ready to be opened: DSH cannot show an archived session. */
  async reveal(session: string): Promise<void> {
    await this.#show(session)
    this.#latest.set(this.#plugin.store.lineage.rootOf(session), session)
  }

  /** Archives the other versions. It comes after the browser has opened this one, or the page would go blank. */
  async arrive({ sessionId, from, archive }: ArrivalRequest): Promise<Arrival> {
    const { host, store } = this.#plugin
    const arrival: Arrival = { stillVisible: [], widerPermissions: false }
    const archived = new Set(host.archivedIds())
    const latest = this.#latest.get(store.lineage.rootOf(sessionId)) ?? sessionId
    if (latest !== sessionId || archived.has(sessionId)) return arrival
    // Hiding the others for a version that was deleted would leave the conversation with no row.
    const here = (await host.readLog(sessionId)) ?? refuse('session-not-found')

    const others = store.lineage.sessionsOf(sessionId).filter(other => other !== sessionId && !archived.has(other))
    const toHide =
      (archive ?? preference(statusOf(this.#plugin), 'archiveOriginal'))
        ? others.filter(other => !store.is('kept', other))
        : []
    // Archiving drops a pin.
    await host.carryPin([from, ...toHide], sessionId).catch(report)
    const there = await host.readLog(from)
    // A version that keeps its row may have been given a name of its own.
    if (there && toHide.includes(from) && !store.is('kept', sessionId)) await host.carryTitle(there, here).catch(report)
    for (const other of toHide) {
      const obstacle = await this.hide(other, sessionId)
      if (obstacle) arrival.stillVisible.push({ sessionId: other, obstacle })
    }
    return { ...arrival, widerPermissions: there !== undefined && allowsMore(here.events, there.events) }
  }

  /** Archives a session, unless that would hide work or lose a worktree that `stays` does not hold. */
  async hide(session: string, stays?: string): Promise<Obstacle | undefined> {
    const { host, store } = this.#plugin
    try {
      const obstacle = await host.archiveObstacle(session, stays)
      if (obstacle) return obstacle
      this.#archivedHere.add(session)
      await host.archive(session)
    } catch (error) {
      this.#archivedHere.delete(session)
      // A session that was deleted has no row to keep.
      if (!(await host.readLog(session))) return undefined
      report(error)
      return 'refused'
    }
    store.set('kept', session, false)
    store.set('hidden', session, !store.lineage.has(session))
    if (!host.isWorking(session)) return undefined
    // It woke while it was being archived.
    await this.#show(session)
    return 'working'
  }

  /** Gives a session its row back for good. */
  async restore(session: string): Promise<void> {
    await this.#show(session)
    if (this.#plugin.store.lineage.has(session)) this.#plugin.store.set('kept', session, true)
  }

  /** Where a tab that wants this session should go. Nowhere, if the user archived it. */
  destinationOf(session: string): string | undefined {
    const { host, store } = this.#plugin
    const to = this.#archivedHere.has(session) ? this.#latest.get(store.lineage.rootOf(session)) : session
    return to && !host.archivedIds().includes(to) ? to : undefined
  }

  async #show(session: string): Promise<void> {
    const { host } = this.#plugin
    if (host.archivedIds().includes(session)) {
      this.#showing.add(session)
      await host.unarchive(session).finally(() => this.#showing.delete(session))
    }
    this.#archived.delete(session)
    this.#hasRowAgain(session)
  }

  #hasRowAgain(session: string): void {
    this.#archivedHere.delete(session)
    this.#plugin.store.set('hidden', session, false)
  }

  /** DSH 0.2 has an Unarchive of its own. A version that comes back that way was restored by the user too. */
  #noticeRestores(): void {
    const { host, store } = this.#plugin
    const now = new Set(host.archivedIds())
    for (const session of this.#archived) {
      if (now.has(session) || this.#showing.has(session)) continue
      this.#hasRowAgain(session)
      if (store.lineage.has(session)) store.set('kept', session, true)
    }
    this.#archived = now
  }
}
