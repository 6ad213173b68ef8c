// One SQLite file, shared safely with any other DSH on the same home.
import { existsSync } from 'node:fs'
import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite'

const SQLITE_BUSY = 5
/** How long a write waits for another process's. */
const BUSY_TIMEOUT_MS = 5000

/** The tables are strict, so a query's caller knows the shape of its rows. */
interface Statement extends Pick<StatementSync, 'run'> {
  all(...values: SQLInputValue[]): unknown[]
}

export class Database {
  readonly #sqlite: DatabaseSync
  readonly #statements = new Map<string, Statement>()

  /** Throws, and writes nothing, if the file is damaged or from a newer release. */
  constructor(
    path: string,
    migrations: readonly string[],
    { checksEveryPage = true }: { checksEveryPage?: boolean } = {},
  ) {
    if (existsSync(path)) inspect(path, migrations.length, checksEveryPage)
    this.#sqlite = new DatabaseSync(path, { timeout: BUSY_TIMEOUT_MS })
    try {
      this.#useWriteAheadLog()
      if (formatOf(this.#sqlite) < migrations.length) this.transaction(() => this.#migrate(migrations))
    } catch (error) {
      this.close()
      throw error
    }
  }

  run(sql: string, ...values: SQLInputValue[]): number {
    return Number(this.#prepare(sql).run(...values).changes)
  }

  all<Row>(sql: string, ...values: SQLInputValue[]): Row[]
  all(sql: string, ...values: SQLInputValue[]): unknown[] {
    return this.#prepare(sql).all(...values)
  }

  one<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0]
  }

  /** All of `work` is stored, or none. Inside another transaction, it is part of that one. */
  transaction<Value>(work: () => Value): Value {
    if (this.#sqlite.isTransaction) return work()
    this.#sqlite.exec('BEGIN IMMEDIATE')
    try {
      const value = work()
      this.#sqlite.exec('COMMIT')
      return value
    } finally {
      if (this.#sqlite.isTransaction) this.#sqlite.exec('ROLLBACK')
    }
  }

  close(): void {
    this.#sqlite.close()
  }

  #prepare(sql: string): Statement {
    const statement = this.#statements.get(sql) ?? this.#sqlite.prepare(sql)
    this.#statements.set(sql, statement)
    return statement
  }

  #useWriteAheadLog(): void {
    try {
      this.#sqlite.exec('PRAGMA journal_mode = WAL')
    } catch (error) {
      // This statement does not wait for another process. That one is setting the same mode, which the file keeps.
      if (!isBusy(error)) throw error
    }
  }

  #migrate(migrations: readonly string[]): void {
    // Read again, since another process may have migrated it meanwhile.
    for (const migration of migrations.slice(formatOf(this.#sqlite))) this.#sqlite.exec(migration)
    this.#sqlite.exec(`PRAGMA user_version = ${migrations.length}`)
  }
}

export const isDatabaseError = (error: unknown): boolean =>
  error instanceof Error && 'code' in error && error.code === 'ERR_SQLITE_ERROR'

export const isBusy = (error: unknown): boolean =>
  error instanceof Error && 'errcode' in error && error.errcode === SQLITE_BUSY

const formatOf = (sqlite: DatabaseSync): number => Number(sqlite.prepare('PRAGMA user_version').get()?.user_version)

function inspect(path: string, newestFormat: number, checksEveryPage: boolean): void {
  const sqlite = new DatabaseSync(path, { readOnly: true, timeout: BUSY_TIMEOUT_MS })
  try {
    if (formatOf(sqlite) > newestFormat) throw new Error('it was written by a newer release of the plugin')
    if (!checksEveryPage) return
    const verdict = sqlite.prepare('PRAGMA quick_check(1)').get()?.quick_check
    if (verdict !== 'ok') throw new Error(`it is damaged: ${String(verdict).replaceAll('\n', ' ')}`)
  } finally {
    sqlite.close()
  }
}
