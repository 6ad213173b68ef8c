// What every part of the worker is handed.
import { dirname } from 'node:path'
import { isAlive, leaveSignOfLife, type SignOfLife } from '../../store/sign-of-life.ts'
import { Bounds } from './bounds.ts'
import { Copies } from './copies.ts'
import { FilesDatabase } from './database.ts'
import { Journal } from './journal.ts'

import { databaseIn, type Settings } from './settings.ts'

export interface FileStore {
  settings: Settings
  db: FilesDatabase
  /** The worker has one of its own, as it can die without DSH. */
  signOfLife: SignOfLife
  copies: Copies
  journal: Journal
  bounds: Bounds
}

export function openStore(settings: Settings): FileStore {
  const db = new FilesDatabase(databaseIn(settings.dataFolder))
  const folder = dirname(databaseIn(settings.dataFolder))
  const signOfLife = leaveSignOfLife(folder)
  const journal = new Journal(db, signOfLife.id, id => isAlive(folder, id))
  return { settings, db, signOfLife, journal, copies: new Copies(db, settings), bounds: new Bounds(settings) }
}
