// Typed messages that did not run, until a tab takes them. A taken one leaves its id, so that it never comes twice.
import type { Handback } from '../../core/replies.ts'
import type { Database } from './database.ts'

export class Handbacks {
  readonly #database: Database

  constructor(database: Database) {
    this.#database = database
  }

  has(id: string): boolean {
    return this.#database.one('SELECT 1 FROM handbacks WHERE id = ?', id) !== undefined
  }

  add(conversation: string, { id, session, content }: Handback): void {
    const sql = 'INSERT OR IGNORE INTO handbacks (id, conversation, session, content) VALUES (?, ?, ?, ?)'
    this.#database.run(sql, id, conversation, session, JSON.stringify(content))
  }

  waitingIn(conversation: string): Handback[] {
    const sql = 'SELECT id, session, content FROM handbacks WHERE conversation = ? AND taker IS NULL ORDER BY number'
    return this.#database
      .all<{ id: string; session: string; content: string }>(sql, conversation)
      .map(row => ({ ...row, content: JSON.parse(row.content) }))
  }

  /** Gives those of `ids` that no other taker has. */
  take(ids: readonly string[], taker: string): string[] {
    const sql = 'UPDATE handbacks SET taker = ?1, content = NULL WHERE id = ?2 AND coalesce(taker, ?1) = ?1'
    return this.#database.transaction(() => ids.filter(id => this.#database.run(sql, taker, id) > 0))
  }
}
