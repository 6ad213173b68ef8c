// Writes sessions and versions straight to DSH's files. Making 10,000 of them through DSH would take most of an hour.
import { globSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { constants, zstdCompressSync, zstdDecompressSync } from 'node:zlib'
import { until } from '../harness/sessions.ts'

const LOG = 'session.jsonl.zstd'
const VERSIONS_ELSEWHERE = 10

export const toLines = records => records.map(record => `${JSON.stringify(record)}\n`).join('')

export const toFrame = text => zstdCompressSync(text, { params: { [constants.ZSTD_c_checksumFlag]: 1 } })

/** Gives a function that stores a frame of events as a new session, beside the stored session `like`. */
export function sessionWriter(dsh, like) {
  const [file] = globSync(join(dsh.home, 'sessions', '*', like, LOG))
  // The header has the first frame to itself.
  const header = JSON.parse(zstdDecompressSync(readFileSync(file)))
  return (events, project = dirname(dirname(file))) => {
    const id = `session-${crypto.randomUUID()}`
    mkdirSync(join(project, id), { recursive: true })
    writeFileSync(join(project, id, LOG), Buffer.concat([toFrame(toLines([{ ...header, id }])), events]))
    return id
  }
}

export const versionText = number => `Version ${number}.`

/**
 * Restarts DSH with `total` archived versions, each a stored session. `own` of them are of the conversation's target,
 * and the others are spread over conversations that are never opened.
 */
export async function storeVersions(lab, { id, turns, target }, own, total) {
  const lines = toLines(await lab.sessions.events(id))
  await lab.dsh.stop()
  const write = sessionWriter(lab.dsh, id)
  const records = []
  const facts = (messageId, excerpt) => ({ id: messageId, excerpt, model: 'deepseek-v4-flash', time: Date.now() })
  const record = (session, source, replaced, message) =>
    records.push({
      format: 1,
      state: 'done',
      session,
      source,
      position: turns - 2,
      replaced,
      message,
      requestId: session,
      queue: [],
    })

  const original = facts(target.id, target.text)
  for (let number = 1; number <= own; number++) {
    const message = facts(crypto.randomUUID(), versionText(number))
    const events = lines.replaceAll(target.id, message.id).replaceAll(target.text, message.excerpt)
    record(write(toFrame(events)), id, original, message)
  }
  const frame = toFrame(lines)
  const sources = []
  while (records.length < total) {
    const source = write(frame)
    sources.push(source)
    for (let number = 1; number <= VERSIONS_ELSEWHERE; number++)
      record(write(frame), source, original, facts(crypto.randomUUID(), versionText(number)))
  }

  // In format 1, which the plugin imports as it starts.
  const storage = name => join(lab.dsh.home, 'storages', `${name}.json`)
  for (const [digit, shard] of Map.groupBy(records, ({ session }) => session.at(-1))) {
    const name = `chat_edit_${digit}`
    const edits = Object.fromEntries(shard.map(each => [each.session, each]))
    writeFileSync(storage(name), JSON.stringify({ unit: { name, version: 1 }, global: null, tables: { edits } }))
  }
  const registry = JSON.parse(readFileSync(storage('workspace')))
  const versions = records.map(({ session }) => session)
  const workspace = Object.values(registry.tables.workspaces).find(({ sessionIds }) => sessionIds.includes(id))
  workspace.sessionIds.push(...sources, ...versions)
  registry.global.archivedSessionIds.push(...versions)
  writeFileSync(storage('workspace'), JSON.stringify(registry))
  await lab.dsh.start()
  await lab.ready()
}

/**
 * Has the plugin read the logs of the conversation's stored versions, and gives the time that took. The others' would
 * take minutes, so each gets a prompt of 500 characters straight in the store.
 */
export async function copyPrompts(lab, { id }) {
  const start = performance.now()
  await until(async () => (await lab.dsh.call('/chat-edit', 'details', { sessionId: id })).value.unread === 0, 600_000)
  const ms = performance.now() - start
  const store = new DatabaseSync(join(lab.dsh.home, 'data/chat-edit/conversations.sqlite'), { timeout: 5000 })
  store
    .prepare(
      `INSERT INTO prompts (conversation, message, session, outcome, folded, text)
       SELECT conversation, session, session, 'completed', ?1, ?1 FROM unread`,
    )
    .run('the parser takes each line once, and writes it out. '.repeat(10).slice(0, 500))
  store.exec('DELETE FROM unread')
  store.close()
  return ms
}
