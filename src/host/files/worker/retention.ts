// Keeps the store within its age and size. Conversations go whole, oldest first.
import type { FileStore } from './store.ts'

const DAY_MS = 86_400_000
/** What a restore replaced may exist nowhere else, so it outlasts both limits for this long. */
const UNDO_DAYS = 7
/** A sweep leaves this share of the cap in use, so that the next copy does not start another. */
const HEADROOM = 0.8

interface SessionUse {
  sessionId: string
  lastAt: number
  restoredAt: number
}

const usesIn = ({ db }: FileStore): SessionUse[] =>
  db.all(`
    SELECT sessionId, max(startedAt) AS lastAt, max(iif(kind = 'restore', startedAt, 0)) AS restoredAt
    FROM marks GROUP BY sessionId`)

export const recordedSessions = (store: FileStore): string[] => usesIn(store).map(row => row.sessionId)

function dropUnusedBlobs({ db }: FileStore): void {
  db.run(`
    DELETE FROM blobs WHERE hash NOT IN (
      SELECT hash FROM (
        SELECT hash FROM seen UNION SELECT before ->> 'hash' FROM changes UNION SELECT after ->> 'hash' FROM changes
      ) WHERE hash NOT NULL
    )`)
}

/** `conversations` gives each recorded session's conversation. */
export function sweep(store: FileStore, conversations: ReadonlyMap<string, string>): void {
  const { db, journal, copies, settings } = store
  const now = Date.now()
  const expiry = now - settings.keepDays * DAY_MS

  db.transaction(() => {
    const busy = journal.unfinished().filter(mark => mark.kind === 'restore' || journal.isRunning(mark))
    const isSpared = ({ sessionId, restoredAt }: SessionUse): boolean =>
      restoredAt > now - UNDO_DAYS * DAY_MS || busy.some(mark => mark.sessionId === sessionId)
    const recorded = [...Map.groupBy(usesIn(store), row => conversations.get(row.sessionId) ?? row.sessionId).values()]
      .filter(sessions => !sessions.some(isSpared))
      .map(sessions => ({
        usedAt: Math.max(...sessions.map(row => row.lastAt)),
        drop: () => sessions.forEach(row => expire(store, row.sessionId)),
      }))
    const workspaces = db
      .all<{ id: number; path: string; usedAt: number }>('SELECT * FROM roots')
      .filter(({ path }) => !busy.some(mark => mark.root === path))
      .map(({ id, usedAt }) => ({ usedAt, drop: () => db.run('DELETE FROM roots WHERE id = ?', id) }))

    // A workspace's copies can be made again, so they go before a conversation that is as old.
    const oldestFirst = [...workspaces, ...recorded].sort((a, b) => a.usedAt - b.usedAt)
    oldestFirst.filter(({ usedAt }) => usedAt < expiry).forEach(({ drop }) => drop())
    dropUnusedBlobs(store)
    for (const { usedAt, drop } of oldestFirst) {
      if (db.usedBytes() <= settings.maxMegabytes * 1e6 * HEADROOM) break
      // The user is probably looking at this one. New copies stop at the cap instead.
      if (usedAt > now - DAY_MS / 24) break
      drop()
      dropUnusedBlobs(store)
    }
  })
  db.shrink()
  copies.refused = false
  copies.measure()
}

function expire({ db }: FileStore, sessionId: string): void {
  db.run('DELETE FROM marks WHERE sessionId = ?', sessionId)
  db.run('INSERT OR IGNORE INTO expired VALUES (?)', sessionId)
}

export function clear(store: FileStore): void {
  const { db, journal, copies } = store
  db.transaction(() => {
    if (journal.unfinished().some(mark => mark.kind === 'restore')) throw new Error('Files are being restored.')
    recordedSessions(store).forEach(sessionId => expire(store, sessionId))
    db.run('DELETE FROM roots')
    db.run('DELETE FROM blobs')
  })
  db.shrink()
  copies.refused = false
  copies.measure()
}
