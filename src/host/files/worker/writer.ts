// The only code that writes to a workspace. A step happens whole or not at all, and only to what it expects to find.
import {
  chmodSync,
  closeSync,
  fchmodSync,
  fchownSync,
  fsyncSync,
  mkdirSync,
  openSync,
  renameSync,
  rmdirSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs'
import { dirname } from 'node:path'
import { same, type Move } from '../../../core/files/state.ts'
import { codeOf, sight } from './disk.ts'
import { readPlace, stateFromAbove } from './look.ts'
import type { FileStore } from './store.ts'

/** Windows refuses to replace a file that an editor or a virus scanner has open, often only for a moment. */
const LOCKED: unknown[] = process.platform === 'win32' ? ['EBUSY', 'EPERM', 'EACCES'] : ['EBUSY']
const ATTEMPTS = 10
const RETRY_MS = 50

/** Recovery finds it again by this name. */
const temporaryFor = ({ path }: Move, mark: number): string => `${dirname(path)}/.dsh-chat-edit-${mark}.tmp`

export function isDue(store: FileStore, step: Move): boolean {
  const { state } = readPlace(store, step)
  // An empty folder holds nothing to lose, and a kill can leave one that has not been given its mode.
  if (step.before.kind === 'folder' && step.after.kind === 'absent') return state.kind === 'folder'
  return same(state, step.before)
}

export function removeTemporary(store: FileStore, step: Move, mark: number): void {
  const temporary = temporaryFor(step, mark)
  if (!stateFromAbove(store, step) && sight(temporary) !== 'absent') unlinkSync(temporary)
}

export function takeStep(store: FileStore, step: Move, mark: number): void {
  const { path, before, after } = step
  const temporary = temporaryFor(step, mark)
  if (stateFromAbove(store, step)) throw new Error('a folder above it has changed')

  if (after.kind === 'link') symlinkSync(after.target, temporary)
  if (after.kind === 'file') {
    const bytes = store.copies.get(after.hash)
    if (!bytes) throw new Error('its copy is missing or damaged')
    writeLike(path, temporary, bytes, after.mode)
  }

  withRetries(() => {
    // The last look comes as late as it can. A file whose name differs only in case would be overwritten too.
    if (!isDue(store, step) || (before.kind === 'absent' && sight(path) !== 'absent')) {
      throw new Error('it was changed meanwhile')
    }
    if (after.kind === 'absent') return before.kind === 'folder' ? rmdirSync(path) : unlinkSync(path)
    if (after.kind !== 'folder') return renameSync(temporary, path)
    if (before.kind === 'absent') mkdirSync(path, after.mode)
    chmodSync(path, after.mode)
  })
}

/** The new file is private until it is complete, and has the owner of the one that it replaces, if we may give it that. */
function writeLike(replaced: string, path: string, bytes: Buffer, mode: number): void {
  const descriptor = openSync(path, 'wx', 0o600)
  try {
    writeFileSync(descriptor, bytes)
    const model = sight(replaced)
    try {
      if (typeof model === 'object') fchownSync(descriptor, model.uid, model.gid)
    } catch (error) {
      if (!['EPERM', 'EINVAL', 'ENOTSUP'].includes(String(codeOf(error)))) throw error
    }
    fchmodSync(descriptor, mode)
    fsyncSync(descriptor)
  } finally {
    closeSync(descriptor)
  }
}

function withRetries(work: () => void): void {
  for (let attempt = 1; ; attempt++) {
    try {
      return work()
    } catch (error) {
      if (attempt === ATTEMPTS || !LOCKED.includes(codeOf(error))) throw error
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS)
    }
  }
}
