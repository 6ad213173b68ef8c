// Imports the first stored format, once: 17 of DSH's storage domains. Their files are left as they are.
import { Ajv } from 'ajv'
import { reasonOf } from '../../core/failure.ts'
import type { Block } from '../../core/log/log.ts'
import { id, index, listOf, object, oneOf, string, type Shape, type ValueOf } from '../../core/shape.ts'
import { PREFERENCE_KEYS } from '../../core/status.ts'
import type { UnplacedVersion } from '../../core/versions/place.ts'
import type { Host } from '../dsh/port.ts'
import type { Store } from './store.ts'

const SHARDS = [...'0123456789abcdef'].map(digit => `chat_edit_${digit}`)

const time: Shape<number> = { type: 'number' }
const block: Shape<Block> = { type: 'object', required: ['type'] }
const facts = object({ id, excerpt: string(), model: string(), time })
const record = object({
  format: oneOf([1]),
  /** A failed edit was kept only until its queue had been handed back. */
  state: oneOf(['pending', 'done', 'failed']),
  session: id,
  source: id,
  position: index,
  replaced: facts,
  message: facts,
  requestId: id,
  queue: listOf(object({ id, session: id, content: listOf(block) })),
})
type EditRecord = ValueOf<typeof record>

const NO_RECORDS = new Map<string, unknown>()

/** If a domain does not open, nothing is imported and the store has a problem, since half a tree could not be mended. */
export async function importFormat1(host: Host, store: Store): Promise<void> {
  if (store.problems.length > 0 || store.skippedInImport() !== undefined) return
  const read = (domain: string, ...tables: string[]): Promise<Map<string, unknown>[]> =>
    host.readStorage(domain, tables).catch(error => {
      store.problems.push(`storage domain ${domain} did not open (${reasonOf(error)})`)
      return []
    })
  const [choices, ...shards] = await Promise.all([
    read('chat_edit', 'preferences', 'kept', 'hidden'),
    ...SHARDS.map(shard => read(shard, 'edits')),
  ])
  const [preferences = NO_RECORDS, kept = NO_RECORDS, hidden = NO_RECORDS] = choices
  const stored = shards.flat().flatMap(table => [...table])
  // With nothing there it looks again at the next start, in case a backup has been put back.
  if (store.problems.length > 0 || stored.length + preferences.size + kept.size + hidden.size === 0) return

  const isRecord = new Ajv().compile<EditRecord>(record)
  const records = stored.flatMap(([session, value]) => (isRecord(value) && value.session === session ? value : []))
  store.transaction(() => {
    // Another DSH may have started at the same time.
    if (store.skippedInImport() !== undefined) return
    // The write that marked a record as done was not waited for, so one that was edited further may still be pending.
    const sources = new Set(records.flatMap(({ state, source }) => (state === 'done' ? source : [])))
    for (const each of records) if (each.state === 'pending' && sources.has(each.session)) each.state = 'done'
    const done = records.filter(({ state }) => state === 'done')
    let skipped = stored.length - records.length + done.length - addVersions(store, done)
    for (const each of records) addUnfinished(store, each)
    for (const key of PREFERENCE_KEYS) {
      const value = preferences.get(key)
      if (typeof value === 'boolean') store.setOverride(key, value)
      else if (value !== undefined) skipped++
    }
    for (const session of hidden.keys()) store.setMark(session, 'left')
    for (const session of kept.keys()) store.setMark(session, 'kept')
    findHeads(store, done, new Set(host.archivedIds()))
    store.noteImport(skipped)
  })
}

/** It did not tell a retry from an edit. */
const toVersion = ({ session, source, replaced, message, position, requestId }: EditRecord): UnplacedVersion => ({
  session,
  source,
  kind: 'edit',
  replaced,
  message,
  position,
  requestId,
  sent: message.id,
})

/** Gives how many were added. Records that form a loop are not, and only a damaged store holds those. */
function addVersions(store: Store, records: EditRecord[]): number {
  const bySession = new Map(records.map(each => [each.session, each]))
  const bySource = Map.groupBy(records, each => each.source)

  /** The edited messages that a session holds before a position, in order. */
  function editedBefore(session: string, position: number): string[] {
    const found: { id: string; position: number }[] = []
    let made: EditRecord | undefined
    for (let at: string | undefined = session, end = position; at !== undefined; at = made?.source) {
      made = bySession.get(at)
      const own = [
        ...(bySource.get(at) ?? []).map(edit => ({ id: edit.replaced.id, position: edit.position })),
        ...(made ? [{ id: made.message.id, position: made.position }] : []),
      ]
      found.push(...own.filter(message => message.position < end))
      end = Math.min(end, made?.position ?? 0)
    }
    return found.sort((one, other) => one.position - other.position).map(message => message.id)
  }

  // The clock gave their order. If it was set back, a version still comes after its source.
  const oldestFirst = records.toSorted((one, other) => one.message.time - other.message.time)
  const [added, inTree] = [new Set<string>(), new Set<string>()]
  for (let before = -1; added.size > before;) {
    before = added.size
    for (const each of oldestFirst) {
      if (added.has(each.session) || (bySession.has(each.source) && !added.has(each.source))) continue
      const key = (id: string): string => `${store.conversations.of(each.source)} ${id}`
      const after = editedBefore(each.source, each.position).findLast(id => inTree.has(key(id)))
      store.conversations.add({ ...toVersion(each), after })
      inTree.add(key(each.replaced.id)).add(key(each.message.id))
      store.conversations.begin(each.session, each.message)
      added.add(each.session)
    }
  }
  return added.size
}

/** A pending edit goes into the journal, for the engine to finish or undo. Any other's queue waits for a composer. */
function addUnfinished(store: Store, edit: EditRecord): void {
  const conversation = store.conversations.of(edit.source)
  if (edit.state === 'pending') {
    const operation = { id: edit.session, conversation, process: 'format 1' }
    store.journal.record(operation, { kind: 'branch', version: toVersion(edit), needsTranscript: true })
    store.journal.record(operation, { kind: 'stop', queue: edit.queue })
  } else if (edit.queue.length > 0) {
    store.conversations.touch(conversation)
    for (const message of edit.queue) store.handbacks.add(conversation, message)
  }
}

/** It stored no head. That was the newest version with a row, unless the row was only there because it was kept. */
function findHeads(store: Store, records: EditRecord[], archived: ReadonlySet<string>): void {
  for (const conversation of new Set(records.map(({ source }) => store.conversations.of(source)))) {
    const sessions = store.conversations.sessionsOf(conversation)
    const isKept = (session: string): boolean => store.markOf(session) === 'kept'
    const rows = sessions.filter(session => !archived.has(session))
    const head = rows.findLast(session => !isKept(session)) ?? rows.at(-1) ?? sessions.at(-1) ?? conversation
    store.conversations.setHead(head, '')
    for (const session of sessions) if (archived.has(session) && !isKept(session)) store.setMark(session, 'left')
  }
}
