// What lists and searches need to know of versions: the user's labels, and a copy of each prompt.
import type { Outcome, Prompt } from '../../core/log/prompts.ts'
import type { HiddenVersion } from '../../core/replies.ts'
import { fold } from '../../core/search.ts'
import type { Snippet } from '../../core/snippet.ts'
import { isRewrite, versionIdOf, type Label, type Version } from '../../core/versions/version.ts'
import type { Database } from './database.ts'

const IS_VERSION = 'message IN (SELECT id FROM messages)'

/** A rewrite also inherits prompts after its own place. */
const ownPrompts = (made: Version | undefined, prompts: readonly Prompt[]): Prompt[] =>
  made && isRewrite(made.kind) ? prompts.filter(({ time }) => time >= made.message.time) : prompts.slice(made?.position)

export class Catalog {
  readonly #database: Database

  constructor(database: Database) {
    this.#database = database
  }

  /** By message id. */
  labelsIn(conversation: string): Record<string, Label> {
    const sql = `SELECT message, name, hidden FROM labels WHERE conversation = ? AND (name <> '' OR hidden)`
    const rows = this.#database.all<{ message: string; name: string; hidden: number }>(sql, conversation)
    return Object.fromEntries(
      rows.map(({ message, name, hidden }) => [message, { ...(name && { name }), ...(hidden && { hidden: true }) }]),
    )
  }

  /** What the label leaves out stays as it is. */
  setLabel(conversation: string, message: string, { name, hidden }: Label): void {
    const update = (columns: string, ...values: (string | number)[]): unknown =>
      this.#database.run(
        `UPDATE labels SET ${columns} WHERE conversation = ? AND message = ?`,
        ...values,
        conversation,
        message,
      )
    this.#database.run('INSERT OR IGNORE INTO labels (conversation, message) VALUES (?, ?)', conversation, message)
    if (name !== undefined) update('name = ?, folded_name = ?', name, fold(name))
    if (hidden !== undefined) update('hidden = ?', Number(hidden))
  }

  /** Of all conversations, newest first. */
  hidden(): HiddenVersion[] {
    return this.#database.all(`
      SELECT head AS sessionId, message AS messageId, name, excerpt, time FROM labels
      JOIN conversations ON conversations.id = conversation JOIN messages ON messages.id = message
      WHERE hidden ORDER BY time DESC`)
  }

  /** The sessions whose prompts are yet to be copied, newest first. */
  unread(conversation: string | undefined): string[] {
    const sql = 'SELECT session FROM unread WHERE ?1 IS NULL OR conversation = ?1 ORDER BY rowid DESC'
    return this.#database.all<{ session: string }>(sql, conversation ?? null).map(row => row.session)
  }

  /** Copies those of a session's prompts that it did not inherit. It stays unread while one is being answered. */
  copyPrompts(conversation: string, session: string, made: Version | undefined, prompts: readonly Prompt[]): void {
    const database = this.#database
    database.transaction(() => {
      // Any other outcome is taken again: a turn in another DSH on this home looks stopped while it runs.
      const sql = `SELECT message FROM prompts WHERE session = ? AND outcome = 'completed'`
      const done = new Set(database.all<{ message: string }>(sql, session).map(row => row.message))
      const fresh = [...this.#keptVersions(session, made, prompts), ...ownPrompts(made, prompts)].filter(
        ({ id }) => !done.has(id),
      )
      for (const { id, outcome, text } of fresh) {
        const values = [conversation, session, id, outcome, fold(text), text]
        database.run(
          `INSERT INTO prompts (conversation, session, message, outcome, folded, text) VALUES (?, ?, ?, ?, ?, ?)
           ON CONFLICT DO UPDATE SET outcome = excluded.outcome WHERE session = excluded.session`,
          ...values,
        )
      }
      if (!fresh.some(({ outcome }) => outcome === 'running'))
        database.run('DELETE FROM unread WHERE session = ?', session)
    })
  }

  /** The inherited prompts that are versions of their own in a session, under those ids. A redo ends as its new turn does. */
  #keptVersions(session: string, made: Version | undefined, prompts: readonly Prompt[]): Prompt[] {
    const redone = prompts.find(({ id }) => id === made?.sent)
    return prompts
      .map(prompt => ({ ...prompt, id: versionIdOf(prompt.id, session) }))
      .filter(({ id }) => this.#database.one('SELECT 1 FROM messages WHERE id = ?', id))
      .map(prompt => (prompt.id === made?.message.id && redone ? { ...prompt, outcome: redone.outcome } : prompt))
  }

  textOf(conversation: string, message: string): string {
    const sql = 'SELECT text FROM prompts WHERE conversation = ? AND message = ?'
    return this.#database.one<{ text: string }>(sql, conversation, message)?.text ?? ''
  }

  /** The versions whose changed words can now be worked out, newest first. */
  uncompared(conversation: string): { message: string; replaced: string }[] {
    const sql = `
      SELECT versions.message, replaced FROM versions
      JOIN prompts new ON (new.conversation, new.message) = (?1, versions.message)
      JOIN prompts old ON (old.conversation, old.message) = (?1, replaced)
      WHERE versions.conversation = ?1 AND kind IN ('edit', 'retry') AND new.changes IS NULL ORDER BY number DESC`
    return this.#database.all(sql, conversation)
  }

  setChanges(conversation: string, changes: ReadonlyMap<string, Snippet>): void {
    const sql = 'UPDATE prompts SET changes = ? WHERE conversation = ? AND message = ?'
    this.#database.transaction(() => {
      for (const [message, snippet] of changes) this.#database.run(sql, JSON.stringify(snippet), conversation, message)
    })
  }

  /** Of the messages that have versions. */
  detailsIn(conversation: string): { message: string; outcome: Outcome; changes?: Snippet }[] {
    const sql = `SELECT message, outcome, changes FROM prompts WHERE conversation = ? AND +${IS_VERSION}`
    return this.#database
      .all<{ message: string; outcome: Outcome; changes: string | null }>(sql, conversation)
      .map(({ changes, ...row }) => ({ ...row, changes: changes ? JSON.parse(changes) : undefined }))
  }

  /**
   * The versions of a conversation, or with none, all sessions, whose prompt or name has every word. `row` is for
   * `textAt`. It scans, since SQLite's text index needs three characters and most Chinese words have two.
   */
  search(words: readonly string[], conversation?: string): { id: string; row: number }[] {
    const conditions = words.map(() => '(instr(folded, ?) OR instr(folded_name, ?))')
    const values = words.flatMap(word => [word, word])
    if (conversation) {
      conditions.push(`conversation = ? AND +${IS_VERSION}`)
      values.push(conversation)
    }
    const sql = `
      SELECT ${conversation ? 'message' : 'session'} AS id, prompts.rowid AS row
      FROM prompts LEFT JOIN labels USING (conversation, message) WHERE ${['1', ...conditions].join(' AND ')}`
    return this.#database.all(sql, ...values)
  }

  textAt(row: number): string {
    return this.#database.one<{ text: string }>('SELECT text FROM prompts WHERE rowid = ?', row)?.text ?? ''
  }
}
