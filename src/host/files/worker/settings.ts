// What the worker is started with.
import { join } from 'node:path'
import type { Config } from '../../../core/config.ts'

export interface Limits {
  fileBytes: number
  /** A workspace with more paths or bytes than these is not scanned. */
  folderPaths: number
  folderBytes: number
  /** No copy is made while the disk has less room than this. */
  freeBytes: number
  /** The longest that a tool or a preview waits for us. */
  deadlineMs: number
}

export const LIMITS: Limits = {
  fileBytes: 10 * 2 ** 20,
  folderPaths: 100_000,
  folderBytes: 500e6,
  freeBytes: 1e9,
  deadlineMs: 5000,
}

export type FilesConfig = Omit<Config['files'], 'restore'>

export interface Settings extends FilesConfig {
  dataFolder: string
  dshHome: string
  userHome: string
  limits: Limits
}

export const databaseIn = (dataFolder: string): string => join(dataFolder, 'files', 'files.sqlite')
