// The SQLite file of recorded changes. Two DSH processes may share it.
import { closeSync, mkdirSync, openSync } from 'node:fs'
import { dirname } from 'node:path'
import type { SQLInputValue } from 'node:sqlite'
import { Database } from '../../store/database.ts'
import { codeOf } from './disk.ts'

const MIGRATIONS = [
  `
  -- Deflated file contents, by their SHA-256.
  CREATE TABLE blobs (hash TEXT PRIMARY KEY, data BLOB NOT NULL);

  -- What each workspace last held. It spares a restart from reading every file, and keeps those blobs alive.
  CREATE TABLE roots (id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL UNIQUE, usedAt INTEGER NOT NULL);
  CREATE TABLE seen (
    root INTEGER NOT NULL REFERENCES roots ON DELETE CASCADE, path TEXT NOT NULL, stamp TEXT, hash TEXT NOT NULL,
    PRIMARY KEY (root, path)
  ) WITHOUT ROWID;

  -- Messages, tool calls and restores, in the order in which they began. "key" is the id that they are known by.
  CREATE TABLE marks (
    id INTEGER PRIMARY KEY AUTOINCREMENT, sessionId TEXT NOT NULL, kind TEXT NOT NULL, key TEXT NOT NULL,
    root TEXT, head TEXT, gap TEXT, undoes TEXT, process TEXT NOT NULL, startedAt INTEGER NOT NULL, endedAt INTEGER
  );
  CREATE INDEX marksBySession ON marks (sessionId, id);
  CREATE INDEX marksByKey ON marks (key);
  CREATE INDEX marksByEnd ON marks (endedAt);

  CREATE TABLE changes (
    id INTEGER PRIMARY KEY, mark INTEGER NOT NULL REFERENCES marks ON DELETE CASCADE,
    root TEXT NOT NULL, path TEXT NOT NULL, before TEXT NOT NULL, after TEXT NOT NULL, owner TEXT NOT NULL
  );
  CREATE INDEX changesByMark ON changes (mark);

  CREATE TABLE expired (sessionId TEXT PRIMARY KEY) WITHOUT ROWID;
  `,
]

const INCREMENTAL = 2

export class FilesDatabase extends Database {
  constructor(file: string) {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
    createPrivately(file)
    // Reading gigabytes would hold up the first tool call. Each copy is checked by its hash before it is used.
    super(file, MIGRATIONS, { checksEveryPage: false })
    this.#set('synchronous = NORMAL', 'journal_size_limit = 1000000', 'secure_delete = FAST')
    if (this.#get('auto_vacuum') === INCREMENTAL) return
    this.#set(`auto_vacuum = ${INCREMENTAL}`)
    this.run('VACUUM')
  }

  /** Gives the id of the new row. */
  insert(sql: string, ...values: SQLInputValue[]): number {
    return Number(this.one<{ id: number }>(`${sql} RETURNING id`, ...values)?.id)
  }

  /** A transaction that also outlasts a power cut. */
  durably<Value>(work: () => Value): Value {
    this.#set('synchronous = FULL')
    try {
      return this.transaction(work)
    } finally {
      this.#set('synchronous = NORMAL')
    }
  }

  usedBytes(): number {
    return (this.#get('page_count') - this.#get('freelist_count')) * this.#get('page_size')
  }

  /** Gives free pages back in place. A plain VACUUM would need room for a second copy. */
  shrink(): void {
    this.#set('incremental_vacuum', 'wal_checkpoint(TRUNCATE)')
  }

  #get(pragma: string): number {
    return Number(this.one<Record<string, number>>(`PRAGMA ${pragma}`)?.[pragma])
  }

  #set(...pragmas: string[]): void {
    for (const pragma of pragmas) this.all(`PRAGMA ${pragma}`)
  }
}

/** SQLite gives its side files the same mode. An existing file is not opened: closing it would drop this process's locks. */
function createPrivately(file: string): void {
  try {
    closeSync(openSync(file, 'wx', 0o600))
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error
  }
}
