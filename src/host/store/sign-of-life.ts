// Tells other processes that this DSH runs. The sign is a locked file: unlike a process id, a lock ends with its process.
import { randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { isBusy } from './database.ts'

/** A newer file may belong to a process that is just about to lock it. */
const LEFTOVER_AGE_MS = 60_000

export interface SignOfLife {
  id: string
  remove(): void
}

const pathOf = (dataFolder: string, id: string = ''): string => join(dataFolder, 'running', id)
const idsIn = (dataFolder: string): string[] => (existsSync(pathOf(dataFolder)) ? readdirSync(pathOf(dataFolder)) : [])

export function leaveSignOfLife(dataFolder: string): SignOfLife {
  mkdirSync(pathOf(dataFolder), { recursive: true, mode: 0o700 })
  removeLeftovers(dataFolder)
  const id = randomUUID()
  // Node has no file locks, and SQLite has them on every system.
  const lock = new DatabaseSync(pathOf(dataFolder, id), { timeout: 1000 })
  lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE')
  return {
    id,
    remove() {
      lock.close()
      rmSync(pathOf(dataFolder, id), { force: true })
    },
  }
}

export function isAlive(dataFolder: string, id: string): boolean {
  let file: DatabaseSync | undefined
  try {
    file = new DatabaseSync(pathOf(dataFolder, id), { readOnly: true })
    file.exec('PRAGMA schema_version')
    return false
  } catch (error) {
    return isBusy(error)
  } finally {
    file?.close()
  }
}

export const isAnyAlive = (dataFolder: string): boolean => idsIn(dataFolder).some(id => isAlive(dataFolder, id))

function removeLeftovers(dataFolder: string): void {
  for (const id of idsIn(dataFolder)) {
    const changed = statSync(pathOf(dataFolder, id), { throwIfNoEntry: false })?.mtimeMs ?? 0
    if (Date.now() - changed > LEFTOVER_AGE_MS && !isAlive(dataFolder, id))
      rmSync(pathOf(dataFolder, id), { force: true })
  }
}
