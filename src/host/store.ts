// What the plugin remembers, held in memory and written through to DSH's storage.
import { createHash } from 'node:crypto'
import { reasonOf } from '../core/failure.ts'
import { Lineage } from '../core/lineage.ts'
import { PREFERENCE_KEYS, type PreferenceKey, type Status } from '../core/protocol.ts'
import type { Host, StorageDomain, Table } from './dsh/port.ts'
import { refuse, refuseAs, report } from './refusal.ts'
import { isEditRecord, type EditRecord } from './record.ts'

const CHOICES = 'chat_edit'
// DSH rewrites a whole domain on each write, so edits are spread over 16 to keep Send quick.
const SHARDS = [...'0123456789abcdef'].map(digit => `chat_edit_${digit}`)
const shardOf = (session: string): string => `chat_edit_${createHash('sha256').update(session).digest('hex')[0]}`

/** `kept`: the user chose to keep this version in the sidebar. `hidden`: the service archived it, and it is no version. */
const MARKS = ['kept', 'hidden'] as const
type Mark = (typeof MARKS)[number]

export class Store {
  /** The edits that are versions. */
  readonly lineage = new Lineage()
  readonly overrides: Status['overrides'] = {}
  /** Domains that did not open. */
  readonly problems: string[] = []
  /** Records that are damaged or of a newer format. They are never written to. */
  skipped = 0

  readonly #domains = new Map<string, StorageDomain>()
  readonly #marked: Record<Mark, Set<string>> = { kept: new Set(), hidden: new Set() }
  readonly #byRequest = new Map<string, EditRecord>()
  /** By session: the records that are pending, or hold a queue. */
  readonly #unfinished = new Map<string, EditRecord>()

  static async open(host: Host): Promise<Store> {
    const store = new Store()
    const open = (name: string, tables: string[]): Promise<unknown> =>
      host.openStorage(name, tables).then(
        domain => store.#domains.set(name, domain),
        error => store.problems.push(`storage domain ${name} did not open (${reasonOf(error)})`),
      )
    await Promise.all([open(CHOICES, ['preferences', ...MARKS]), ...SHARDS.map(name => open(name, ['edits']))])
    store.#load()
    return store
  }

  async close(): Promise<void> {
    await Promise.all([...this.#domains.values()].map(domain => domain.close()))
  }

  recordOfRequest(requestId: string): EditRecord | undefined {
    return this.#byRequest.get(requestId)
  }

  unfinished(): EditRecord[] {
    return [...this.#unfinished.values()]
  }

  unfinishedRecord(branch: string): EditRecord | undefined {
    return this.#unfinished.get(branch)
  }

  /** Those of a session's conversation. */
  unfinishedIn(session: string): EditRecord[] {
    const root = this.lineage.rootOf(session)
    return this.unfinished().filter(({ source }) => this.lineage.rootOf(source) === root)
  }

  /** Resolves once the record is on disk. If it cannot be written, nothing has changed. */
  async write(record: EditRecord): Promise<void> {
    await this.#table(shardOf(record.session), 'edits').put(record.session, record).catch(refuseAs('storage'))
    this.#remember(record)
  }

  /** Holds at once. A lost write does no harm: the pending record on disk is settled again at the next start. */
  conclude(record: EditRecord): void {
    this.#remember(record)
    const table = this.#table(shardOf(record.session), 'edits')
    const spent = record.state === 'failed' && record.queue.length === 0
    void (spent ? table.delete(record.session) : table.put(record.session, record)).catch(report)
  }

  /** Whether an archived session is the plugin's to bring back. With a record lost, any may be. */
  answersFor(session: string): boolean {
    return this.lineage.has(session) || this.is('hidden', session) || this.skipped > 0 || this.problems.length > 0
  }

  is(mark: Mark, session: string): boolean {
    return this.#marked[mark].has(session)
  }

  /** Holds at once, so that a restore works even when storage does not. */
  set(mark: Mark, session: string, on: boolean): void {
    if (on === this.is(mark, session)) return
    if (on) this.#marked[mark].add(session)
    else this.#marked[mark].delete(session)
    const table = this.#domains.get(CHOICES)?.table(mark)
    void (on ? table?.put(session, true) : table?.delete(session))?.catch(report)
  }

  async setOverride(key: PreferenceKey, value: boolean | undefined): Promise<void> {
    const table = this.#table(CHOICES, 'preferences')
    await (value === undefined ? table.delete(key) : table.put(key, value)).catch(refuseAs('storage'))
    this.overrides[key] = value
  }

  #table(domain: string, name: string): Table {
    return this.#domains.get(domain)?.table(name) ?? refuse('storage', this.problems.join('; '))
  }

  #load(): void {
    const entries = (domain: string, table: string): Map<string, unknown> =>
      new Map(this.#domains.get(domain)?.table(table).entries())
    for (const mark of MARKS) this.#marked[mark] = new Set(entries(CHOICES, mark).keys())
    const preferences = entries(CHOICES, 'preferences')
    for (const key of PREFERENCE_KEYS) {
      const value = preferences.get(key)
      if (typeof value === 'boolean') this.overrides[key] = value
      else if (value !== undefined) this.skipped++
    }
    for (const [session, record] of SHARDS.flatMap(shard => [...entries(shard, 'edits')])) {
      if (isEditRecord(record) && record.session === session) this.#remember(record)
      else this.skipped++
    }
  }

  #remember(record: EditRecord): void {
    const { format: _format, state, queue, ...edit } = record
    if (state === 'done') this.lineage.add(edit)
    if (state !== 'failed') this.#byRequest.set(edit.requestId, record)
    // A later try of the same request may have succeeded.
    else if (this.recordOfRequest(edit.requestId)?.session === edit.session) this.#byRequest.delete(edit.requestId)
    if (state === 'pending' || queue.length > 0) this.#unfinished.set(edit.session, record)
    else this.#unfinished.delete(edit.session)
  }
}
