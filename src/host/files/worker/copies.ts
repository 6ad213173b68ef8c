// File contents in the store, and what each workspace last held.
import { statfsSync } from 'node:fs'
import { deflateRawSync, inflateRawSync } from 'node:zlib'
import type { FilesDatabase } from './database.ts'
import { hashOf, type Content } from './disk.ts'
import type { Settings } from './settings.ts'

/** What a file costs beyond its content, at most. */
const ROW_BYTES = 1024

export class Copies {
  readonly #db: FilesDatabase
  readonly #settings: Settings
  /** Counted down between measurements, which are too slow to make for each file. */
  #room = 0
  #measuredAt = 0
  /** Whether a copy was turned down since the last sweep. */
  refused = false

  constructor(db: FilesDatabase, settings: Settings) {
    this.#db = db
    this.#settings = settings
  }

  hasRoomFor(bytes: number): boolean {
    const needed = bytes + ROW_BYTES
    if (Date.now() - this.#measuredAt > 1000 || (this.#room < needed && !this.refused)) this.measure()
    this.refused ||= this.#room < needed
    return this.#room >= needed
  }

  measure(): void {
    const { dataFolder, maxMegabytes, limits } = this.#settings
    const { bavail, bsize } = statfsSync(dataFolder)
    this.#room = Math.min(maxMegabytes * 1e6 - this.#db.usedBytes(), bavail * bsize - limits.freeBytes)
    this.#measuredAt = Date.now()
  }

  has(hash: string): boolean {
    return this.#db.one('SELECT 1 FROM blobs WHERE hash = ?', hash) !== undefined
  }

  /** Replaces a copy of the same content, which may be damaged. */
  put({ hash, bytes }: Content): void {
    const data = deflateRawSync(bytes, { level: 1 })
    this.#db.run('INSERT OR REPLACE INTO blobs VALUES (?, ?)', hash, data)
    this.#room -= data.length + ROW_BYTES
  }

  /** Undefined if the copy is missing or damaged. */
  get(hash: string): Buffer | undefined {
    const [row] = this.#db.all<{ data: Uint8Array }>('SELECT data FROM blobs WHERE hash = ?', hash)
    try {
      const bytes = row && inflateRawSync(row.data)
      return bytes && hashOf(bytes) === hash ? bytes : undefined
    } catch {
      return undefined
    }
  }

  discard(hash: string): void {
    this.#db.run('DELETE FROM blobs WHERE hash = ?', hash)
  }

  /** The id changes when the root's copies were dropped, by this process or another. */
  useRoot(path: string): number {
    const find = (): number | undefined => this.#db.one<{ id: number }>('SELECT id FROM roots WHERE path = ?', path)?.id
    this.#db.run('UPDATE roots SET usedAt = ? WHERE path = ?', Date.now(), path)
    return find() ?? this.#db.insert('INSERT INTO roots (path, usedAt) VALUES (?, ?)', path, Date.now())
  }

  /** The hash of a file that has not changed since it was copied. */
  recall(root: number, path: string, stamp: string): string | undefined {
    const sql = 'SELECT hash FROM seen JOIN blobs USING (hash) WHERE root = ? AND path = ? AND stamp = ?'
    return this.#db.one<{ hash: string }>(sql, root, path, stamp)?.hash
  }

  /** Without a stamp, the copy is kept alive but never recalled. */
  remember(root: number, path: string, content: Content, stamp: string | undefined): void {
    this.#db.run('INSERT OR REPLACE INTO seen VALUES (?, ?, ?, ?)', root, path, stamp ?? null, content.hash)
    if (!this.has(content.hash)) this.put(content)
  }

  forget(root: number, path: string): void {
    this.#db.run('DELETE FROM seen WHERE root = ? AND path = ?', root, path)
  }

  pathsIn(root: number): string[] {
    return this.#db.all<{ path: string }>('SELECT path FROM seen WHERE root = ?', root).map(row => row.path)
  }
}
