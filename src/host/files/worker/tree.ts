// What a workspace held when we last looked, and the looking. It reports each difference that it finds.
import type { Stats } from 'node:fs'
import { nameOf, parentsOf, relativeTo } from '../../../core/files/paths.ts'
import { ABSENT, same, type Move, type State } from '../../../core/files/state.ts'
import {
  isSettled,
  modeOf,
  namesIn,
  readContent,
  sameStamp,
  sight,
  sightExactly,
  stampText,
  stateOf,
  unknown,
  type Sighting,
  type Stamp,
} from './disk.ts'
import { repositoryOf } from './git.ts'
import { IgnoreRules } from './ignore-rules.ts'
import type { FileStore } from './store.ts'

interface Entry {
  path: string
  state: State
  stamp?: Stamp
  /** Whether an equal stamp proves an equal state. */
  trusted: boolean
  /** A folder's. */
  children?: Map<string, Entry>
  /** Whether a name that `children` lacks is known to have been absent. */
  listed: boolean
  /** A folder above it is gone. A scan that paused may still hold it. */
  dropped: boolean
}

export interface Finding extends Move {
  changedAt?: number
  madeAt?: number
}

const UNSEEN = unknown('unseen')
const OUTSIDE = unknown('outside')

const entryAt = (path: string, state: State): Entry => ({
  path,
  state,
  stamp: undefined,
  trusted: false,
  children: undefined,
  listed: false,
  dropped: false,
})

export class Tree {
  readonly id: number
  readonly #store: FileStore
  readonly #root: string
  readonly #top: Entry
  readonly #rules: IgnoreRules
  readonly #report: (finding: Finding) => void
  /** What the user's git tracks in spite of its ignore rules, and the folders above. */
  #tracked = new Set<string>()
  /** The inodes of copied files that left their paths in this scan. One that turns up elsewhere was renamed. */
  readonly #departed = new Set<number>()
  #pruned = false

  constructor(store: FileStore, root: string, id: number, report: (finding: Finding) => void) {
    this.id = id
    this.#store = store
    this.#root = root
    this.#top = { ...entryAt(root, UNSEEN), children: new Map() }
    this.#rules = new IgnoreRules(root, repositoryOf(root)?.top)
    this.#report = report
  }

  track(relativePaths: readonly string[]): void {
    const root = this.#root
    const paths = relativePaths.map(relative => `${root}/${relative}`)
    this.#tracked = new Set(paths.flatMap(path => [...parentsOf({ root, path }), path]))
  }

  /** Looks at one path and the folders above it, and copies it even if it is ignored. Gives those that are absent. */
  look(path: string): string[] {
    const line = [...parentsOf({ root: this.#root, path }), path]
    let entry = this.#top
    for (const [depth, each] of line.entries()) {
      entry = this.#childOf(entry, nameOf(each), each)
      this.#read(entry, sightExactly(each))
      if (entry.state.kind === 'file' && entry.stamp) entry.state = { ...entry.state, stamp: stampText(entry.stamp) }
      if (!entry.children) return entry.state.kind === 'absent' ? line.slice(depth) : []
    }
    return []
  }

  /** Yields often, so that a file tool need not wait for it. It counts the whole folder before it copies anything. */
  *scan(): Generator<void, 'done' | 'too-large'> {
    const { limits } = this.#store.settings
    const top = sight(this.#root)
    if (typeof top !== 'object' || !top.isDirectory()) throw new Error(`${this.#root} is not a folder`)
    this.#rules.startScan()
    this.#departed.clear()
    const folders = [this.#top]
    const toRead: Entry[] = []
    let [paths, bytes] = [0, 0]

    for (const folder of folders) {
      for (const entry of this.#list(folder)) {
        if (++paths % 64 === 0) yield
        if (entry.dropped) break
        const stats = sight(entry.path)
        if (typeof stats !== 'object') this.#read(entry, stats)
        else if (this.#isLeftOut(entry, stats, top.dev)) continue
        else {
          const isFile = stats.isFile()
          if (isFile && stats.size <= limits.fileBytes) bytes += stats.size
          if (!entry.trusted || !entry.stamp || !sameStamp(entry.stamp, stats)) {
            if (entry.state.kind === 'file' && entry.stamp) this.#departed.add(entry.stamp.ino)
            if (isFile) toRead.push(entry)
            else this.#read(entry, stats)
          }
          if (!isFile && entry.children) folders.push(entry)
        }
      }
      if (paths > limits.folderPaths || bytes > limits.folderBytes) return 'too-large'
    }

    for (const entry of toRead) {
      yield
      if (!entry.dropped) this.#read(entry, sight(entry.path))
    }
    if (!this.#pruned) this.#prune()
    return 'done'
  }

  #childOf(folder: Entry, name: string, path: string): Entry {
    const child = folder.children?.get(name) ?? entryAt(path, folder.listed ? ABSENT : UNSEEN)
    folder.children?.set(name, child)
    return child
  }

  /** Only the listing can tell that a name is gone, as some disks would still find it in another case. */
  #list(folder: Entry): Entry[] {
    const { children, path } = folder
    if (!children) return []
    const names = namesIn(path)
    if (!names && folder === this.#top) throw new Error(`${path} cannot be read`)
    if (!names) {
      this.#set(folder, sight(path) === 'absent' ? ABSENT : unknown('unreadable'))
      return []
    }
    const present: Entry[] = []
    for (const name of names) {
      let entry = children.get(name)
      if (!entry) {
        entry = this.#childOf(folder, name, `${path}/${name}`)
        // Of a `.git`, we note only that it is there, so that a plan can say when one was moved or deleted.
        if (this.#store.bounds.isOutside(this.#root, entry.path)) this.#set(entry, OUTSIDE)
      }
      if (entry.state !== OUTSIDE) present.push(entry)
    }
    if (names.length < children.size) {
      const listed = new Set(names)
      for (const [name, child] of children) {
        if (listed.has(name)) continue
        this.#set(child, ABSENT)
        children.delete(name)
      }
    }
    folder.listed = true
    return present
  }

  /** Notes only the stamp of an ignored path or another disk. What we have copied once stays recorded. */
  #isLeftOut(entry: Entry, stats: Stats, device: number): boolean {
    const { path, state } = entry
    const isFolder = stats.isDirectory()
    const isRecorded = state.kind === (isFolder ? 'folder' : 'file') || state.kind === 'link' || this.#tracked.has(path)
    const reason =
      isFolder && stats.dev !== device ? 'special' : isRecorded ? undefined : this.#rules.verdictOn(path, isFolder)
    if (reason) this.#set(entry, unknown(reason, stats), stats)
    return reason !== undefined
  }

  #read(entry: Entry, sighting: Sighting): void {
    const stats = typeof sighting === 'object' ? sighting : undefined
    const settled = stats !== undefined && isSettled(stats, Date.now())
    const state = stateOf(entry.path, sighting, file => this.#copy(entry.path, file, settled))
    this.#set(entry, state, stats)
    entry.trusted = settled && state.kind !== 'unknown'
  }

  #copy(path: string, stats: Stats, settled: boolean): State {
    const { bounds, copies } = this.#store
    const refusal = bounds.whyNoCopy(this.#root, path, stats)
    if (refusal) return unknown(refusal, stats)
    const [mode, stamp] = [modeOf(stats), stampText(stats)]
    const hash = copies.recall(this.id, path, stamp)
    if (hash) return { kind: 'file', hash, mode }
    if (!copies.hasRoomFor(stats.size)) return unknown('no-space', stats)
    const content = readContent(path, stats)
    if (!content) return unknown('unreadable', stats)
    copies.remember(this.id, path, content, settled ? stamp : undefined)
    return { kind: 'file', hash: content.hash, mode }
  }

  #set(entry: Entry, after: State, stats?: Stats): void {
    const { path, state: before, stamp } = entry
    if (after.kind !== 'folder') this.#dropChildren(entry, after.kind === 'unknown' ? UNSEEN : ABSENT)
    else if (!entry.children) Object.assign(entry, { children: new Map(), listed: before.kind !== 'unknown' })
    if (before.kind === 'file' && after.kind !== 'file') {
      this.#store.copies.forget(this.id, path)
      if (stamp) this.#departed.add(stamp.ino)
    }
    entry.state = after
    entry.trusted = false
    entry.stamp = stats && {
      size: stats.size,
      ino: stats.ino,
      mode: stats.mode,
      mtimeMs: stats.mtimeMs,
      ctimeMs: stats.ctimeMs,
    }

    // With an equal stamp, it is only our knowledge of the path that came or went.
    const untouched = stamp && stats && sameStamp(stamp, stats) && [before.kind, after.kind].includes('unknown')
    if (before === UNSEEN || after === UNSEEN || untouched || same(before, after)) return
    // Windows gives a file that replaces another the birth time of the old one.
    const isReplaced = stamp?.ino !== stats?.ino && process.platform !== 'win32'
    const isNew = (before.kind === 'absent' || isReplaced) && stats?.isFile() && !this.#departed.has(stats.ino)
    // A folder's time follows its contents, so it says nothing of when the folder itself came.
    const changedAt = stats?.isDirectory() ? undefined : stats?.ctimeMs
    const isRewritten = stamp?.ino === stats?.ino
    const madeAt = isRewritten ? changedAt : (isNew && stats?.birthtimeMs) || undefined
    this.#report({ root: this.#root, path, before, after, changedAt, madeAt })
  }

  #dropChildren(folder: Entry, state: State): void {
    for (const child of folder.children?.values() ?? []) {
      this.#set(child, state)
      child.dropped = true
    }
    folder.children = undefined
  }

  /** Lets go of the copies of files that went while DSH was not running. */
  #prune(): void {
    const { copies } = this.#store
    for (const path of copies.pathsIn(this.id)) {
      const names = relativeTo(this.#root, path).split('/')
      const entry = names.reduce<Entry | undefined>((folder, name) => folder?.children?.get(name), this.#top)
      if (entry?.state.kind !== 'file') copies.forget(this.id, path)
    }
    this.#pruned = true
  }
}
