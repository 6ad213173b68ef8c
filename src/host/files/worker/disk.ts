// Reads one path without following a link or opening anything but a plain file.
import { hash } from 'node:crypto'
import {
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  type Stats,
} from 'node:fs'
import { dirname, sep } from 'node:path'
import { nameOf } from '../../../core/files/paths.ts'
import { ABSENT, type State, type Uncopied } from '../../../core/files/state.ts'

export type Stamp = Pick<Stats, 'size' | 'ino' | 'mode' | 'mtimeMs' | 'ctimeMs'>

/** What `lstat` says. Only a plain "no such file" counts as absent. */
export type Sighting = Stats | 'absent' | 'unreadable'

export interface Content {
  hash: string
  bytes: Buffer
}

/** What Node puts in a name for bytes that are not UTF-8. Such a name cannot be opened again. */
const NOT_UTF8 = '\uFFFD'
const QUIETLY = { throwIfNoEntry: false } as const

export const hashOf = (bytes: Uint8Array | string): string => hash('sha256', bytes)

export const slashed = (path: string): string => path.replaceAll(sep, '/')

export const realFolder = (path: string): string => slashed(realpathSync.native(path))

export const codeOf = (error: unknown): unknown => (error instanceof Error && 'code' in error ? error.code : undefined)

export const modeOf = (stamp: Stamp): number => stamp.mode & 0o7777

export const stampText = ({ size, ino, mode, mtimeMs, ctimeMs }: Stamp): string =>
  `${size} ${ino} ${mode} ${mtimeMs} ${ctimeMs}`

export const sameStamp = (a: Stamp, b: Stamp): boolean =>
  a.ctimeMs === b.ctimeMs && a.mtimeMs === b.mtimeMs && a.size === b.size && a.ino === b.ino && a.mode === b.mode

/** Whether a write after `at` must change the stamp. Some disks keep only whole, or even only even, seconds. */
export const isSettled = ({ ctimeMs, mtimeMs }: Stamp, at: number): boolean =>
  at - (ctimeMs || mtimeMs) > (ctimeMs % 1000 === 0 ? 2000 : 100)

export const unknown = (reason: Uncopied, sighting?: Sighting): State => ({
  kind: 'unknown',
  reason,
  stamp: typeof sighting === 'object' ? stampText(sighting) : undefined,
})

export function sight(path: string): Sighting {
  try {
    return lstatSync(path, QUIETLY) ?? (path.includes(NOT_UTF8) ? 'unreadable' : 'absent')
  } catch (error) {
    return codeOf(error) === 'ENOTDIR' ? 'absent' : 'unreadable'
  }
}

/** The state of a path that we never read. */
export function stampAt(path: string): State {
  const sighting = sight(path)
  return sighting === 'absent' ? ABSENT : unknown('outside', sighting)
}

/** On a disk that ignores case, `lstat` also finds a file by a name that it does not have. */
export function sightExactly(path: string): Sighting {
  const sighting = sight(path)
  const name = nameOf(path)
  const twin = name === name.toUpperCase() ? name.toLowerCase() : name.toUpperCase()
  if (typeof sighting !== 'object' || twin === name || sight(`${dirname(path)}/${twin}`) === 'absent') return sighting
  const names = namesIn(dirname(path))
  if (!names) return 'unreadable'
  return names.some(listed => listed.normalize() === name.normalize()) ? sighting : 'absent'
}

export function namesIn(folder: string): string[] | undefined {
  try {
    return readdirSync(folder)
  } catch {
    return undefined
  }
}

/** Undefined unless the file matches `stamp` from before the read until after it. */
export function readContent(path: string, stamp: Stamp): Content | undefined {
  let descriptor: number | undefined
  try {
    descriptor = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK)
    if (!fstatSync(descriptor).isFile()) return undefined
    const bytes = readFileSync(descriptor)
    const content = { bytes, hash: hashOf(bytes) }
    return sameStamp(stamp, lstatSync(path)) ? content : undefined
  } catch {
    return undefined
  } finally {
    if (descriptor !== undefined) closeSync(descriptor)
  }
}

/** `ofFile` gives the state of a plain file. */
export function stateOf(path: string, sighting: Sighting, ofFile: (stats: Stats) => State): State {
  if (sighting === 'absent') return ABSENT
  if (sighting === 'unreadable') return unknown('unreadable')
  if (sighting.isFile()) return ofFile(sighting)
  if (sighting.isDirectory()) return { kind: 'folder', mode: modeOf(sighting) }
  if (!sighting.isSymbolicLink()) return unknown('special', sighting)
  try {
    const target = readlinkSync(path)
    return target.includes(NOT_UTF8) ? unknown('unreadable', sighting) : { kind: 'link', target }
  } catch {
    return unknown('unreadable', sighting)
  }
}
