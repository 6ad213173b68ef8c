// The record of messages, tool calls and restores, and of the changes that each made.
import { overlap } from '../../../core/files/paths.ts'
import type { Change } from '../../../core/files/state.ts'
import type { Gap } from '../../../core/files/types.ts'
import type { FilesDatabase } from './database.ts'
import type { Head } from './git.ts'

export interface Mark {
  id: number
  sessionId: string
  /** `read` is a tool call that writes nothing. It is marked so that files can go back to its step. */
  kind: 'message' | 'read' | 'tool' | 'command' | 'restore'
  key: string
  root: string | null
  /** A `Head`, as JSON. */
  head: string | null
  gap: Gap | null
  undoes: string | null
  process: string
  startedAt: number
  /** Missing while it runs, and for good if its process died. */
  endedAt: number | null
}

type NewMark = Pick<Mark, 'sessionId' | 'kind' | 'key'> & { root?: string; undoes?: string; head?: Head }

const json = (value: unknown): string | null => (value === undefined ? null : JSON.stringify(value))

export class Journal {
  readonly #db: FilesDatabase
  readonly #process: string
  readonly #isAlive: (process: string) => boolean

  /** `process` is this worker's sign of life. */
  constructor(db: FilesDatabase, process: string, isAlive: (process: string) => boolean) {
    this.#db = db
    this.#process = process
    this.#isAlive = isAlive
  }

  begin({ sessionId, kind, key, root, undoes, head }: NewMark): number {
    return this.#db.insert(
      'INSERT INTO marks (sessionId, kind, key, root, undoes, head, process, startedAt) VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
      sessionId,
      kind,
      key,
      root ?? null,
      undoes ?? null,
      json(head),
      this.#process,
      Date.now(),
    )
  }

  end(mark: number, { gap, head }: { gap?: Gap; head?: Head } = {}): void {
    const sql = 'UPDATE marks SET endedAt = ?, gap = coalesce(gap, ?), head = coalesce(?, head) WHERE id = ?'
    this.#db.run(sql, Date.now(), gap ?? null, json(head), mark)
  }

  /** Opens a mark again as this process's, so that it is recovered if this process dies. */
  takeOver(mark: number): void {
    this.#db.run('UPDATE marks SET endedAt = NULL, process = ? WHERE id = ?', this.#process, mark)
  }

  remove(mark: number): void {
    this.#db.run('DELETE FROM marks WHERE id = ?', mark)
  }

  /** Does nothing if the mark has been cleared meanwhile. */
  record({ mark, root, path, before, after, owner }: Change): void {
    this.#db.run(
      'INSERT INTO changes (mark, root, path, before, after, owner) SELECT id, ?, ?, ?, ?, ? FROM marks WHERE id = ?',
      root,
      path,
      json(before),
      json(after),
      owner,
      mark,
    )
  }

  keepOnly(mark: number, paths: readonly string[]): void {
    const sql = 'DELETE FROM changes WHERE mark = ? AND path NOT IN (SELECT value FROM json_each(?))'
    this.#db.run(sql, mark, json(paths))
  }

  marksOf(sessionIds: readonly string[]): Mark[] {
    const sql = 'SELECT * FROM marks WHERE sessionId IN (SELECT value FROM json_each(?)) ORDER BY id'
    return this.#db.all(sql, json(sessionIds))
  }

  firstRoot(sessionIds: readonly string[]): string | undefined {
    const sql =
      'SELECT root FROM marks WHERE sessionId IN (SELECT value FROM json_each(?)) AND root NOT NULL ORDER BY id LIMIT 1'
    return this.#db.one<{ root: string }>(sql, json(sessionIds))?.root
  }

  restore(id: string): Mark | undefined {
    return this.#db.one<Mark>(`SELECT * FROM marks WHERE key = ? AND kind = 'restore'`, id)
  }

  /** In the order in which they were seen. */
  changesOf(marks: readonly Pick<Mark, 'id'>[]): Change[] {
    const rows = this.#db.all<Omit<Change, 'before' | 'after'> & { before: string; after: string }>(
      'SELECT mark, root, path, before, after, owner FROM changes WHERE mark IN (SELECT value FROM json_each(?)) ORDER BY id',
      json(marks.map(mark => mark.id)),
    )
    return rows.map(row => ({ ...row, before: JSON.parse(row.before), after: JSON.parse(row.after) }))
  }

  unfinished(): Mark[] {
    return this.#db.all('SELECT * FROM marks WHERE endedAt IS NULL')
  }

  isOurs(mark: Mark): boolean {
    return mark.process === this.#process
  }

  isRunning(mark: Mark): boolean {
    return mark.endedAt === null && (this.isOurs(mark) || this.#isAlive(mark.process))
  }

  /** The calls and restores, of any process, that may have written in or around a folder since a time. */
  writersIn(root: string, since: number = Infinity): Mark[] {
    const ended = this.#db.all<Mark>(
      `SELECT * FROM marks WHERE endedAt >= ? AND kind NOT IN ('message', 'read')`,
      since,
    )
    return [...ended, ...this.unfinished().filter(mark => this.isRunning(mark))].filter(
      mark => mark.root !== null && overlap(mark.root, root),
    )
  }

  hasExpired(sessionIds: readonly string[]): boolean {
    const sql = 'SELECT 1 FROM expired WHERE sessionId IN (SELECT value FROM json_each(?)) LIMIT 1'
    return this.#db.one(sql, json(sessionIds)) !== undefined
  }
}
