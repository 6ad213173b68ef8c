// What the plugin remembers. Nothing is cached, since another DSH on the same home may write too.
import { join } from 'node:path'
import { reasonOf } from '../../core/failure.ts'
import type { PreferenceKey, Status } from '../../core/status.ts'
import { Catalog } from './catalog.ts'
import { Conversations } from './conversations.ts'
import { Database } from './database.ts'
import { Handbacks } from './handbacks.ts'
import { Journal } from './journal.ts'
import { MIGRATIONS } from './migrations.ts'
import { isAlive, leaveSignOfLife, type SignOfLife } from './sign-of-life.ts'

const FILE = 'conversations.sqlite'

/** `kept`: the user chose to keep its row. `left`: the plugin keeps it archived, whenever it can be. */
export type RowMark = 'kept' | 'left'

export class Store {
  readonly conversations: Conversations
  readonly catalog: Catalog
  readonly journal: Journal
  readonly handbacks: Handbacks
  /** Why versions cannot be saved. */
  readonly problems: string[] = []

  #folder = ''
  readonly #database: Database
  #signOfLife: SignOfLife | undefined

  /** Never throws. Without its file it is empty and has a problem, so that archived sessions can still be restored. */
  constructor(findFolder: () => string) {
    try {
      this.#folder = findFolder()
      this.#signOfLife = leaveSignOfLife(this.#folder)
      this.#database = new Database(join(this.#folder, FILE), MIGRATIONS)
    } catch (error) {
      this.problems.push(`${join(this.#folder, FILE)} could not be opened, and was left as it is (${reasonOf(error)})`)
      this.#database = new Database(':memory:', MIGRATIONS)
    }
    this.conversations = new Conversations(this.#database)
    this.catalog = new Catalog(this.#database)
    this.journal = new Journal(this.#database)
    this.handbacks = new Handbacks(this.#database)
  }

  /** Names this DSH in the journal. */
  get process(): string {
    return this.#signOfLife?.id ?? ''
  }

  isAnotherRunningProcess(process: string): boolean {
    return process !== '' && process !== this.process && isAlive(this.#folder, process)
  }

  transaction(work: () => void): void {
    this.#database.transaction(work)
  }

  markOf(session: string): RowMark | undefined {
    return this.#database.one<{ mark: RowMark }>('SELECT mark FROM marks WHERE session = ?', session)?.mark
  }

  marked(mark: RowMark): string[] {
    return this.#database
      .all<{ session: string }>('SELECT session FROM marks WHERE mark = ?', mark)
      .map(row => row.session)
  }

  setMark(session: string, mark: RowMark | undefined): void {
    if (mark === this.markOf(session)) return
    if (mark) this.#database.run('INSERT OR REPLACE INTO marks VALUES (?, ?)', session, mark)
    else this.#database.run('DELETE FROM marks WHERE session = ?', session)
  }

  overrides(): Status['overrides'] {
    const rows = this.#database.all<{ key: PreferenceKey; value: number }>('SELECT key, value FROM preferences')
    return Object.fromEntries(rows.map(({ key, value }) => [key, value === 1]))
  }

  setOverride(key: PreferenceKey, value: boolean | undefined): void {
    if (value === undefined) this.#database.run('DELETE FROM preferences WHERE key = ?', key)
    else this.#database.run('INSERT OR REPLACE INTO preferences VALUES (?, ?)', key, Number(value))
  }

  /** How many records of format 1 could not be read, or undefined if none has been imported. */
  skippedInImport(): number | undefined {
    return this.#database.one<{ skipped: number }>('SELECT skipped FROM imports WHERE format = 1')?.skipped
  }

  noteImport(skipped: number): void {
    this.#database.run('INSERT INTO imports VALUES (1, ?)', skipped)
  }

  /** Whether it may have lost track of a session that the plugin archived. */
  isIncomplete(): boolean {
    return this.problems.length > 0 || Boolean(this.skippedInImport())
  }

  close(): void {
    this.#database.close()
    this.#signOfLife?.remove()
  }
}
