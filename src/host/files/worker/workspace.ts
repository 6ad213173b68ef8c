// One workspace folder: its scans, one at a time, and who is held to have made what they find.
import { setImmediate as nextTask } from 'node:timers/promises'
import { claimsOn, type Suspect } from '../../../core/files/owners.ts'
import type { Gap } from '../../../core/files/types.ts'
import { trackedPaths } from './git.ts'
import type { Mark } from './journal.ts'
import type { FileStore } from './store.ts'
import { Tree, type Finding } from './tree.ts'

/** A scan commits and lets other requests in this often. */
const SLICE_MS = 12
const RECOUNT_AFTER_MS = 10 * 60_000

export class Workspace {
  readonly root: string
  readonly suspects = new Set<Suspect>()
  usedAt = 0
  readonly #store: FileStore
  #tree: Tree | undefined
  /** The tree that has been told what git tracks. */
  #prepared: Tree | undefined
  #tooLargeAt = 0
  #lastScan: Promise<unknown> = Promise.resolve()
  #waitingScan: Promise<Gap | undefined> | undefined
  /** Answers of `journal.writersIn`, by their `since`. They hold for one transaction. */
  readonly #writers = new Map<number, Mark[]>()
  #muted = false

  constructor(store: FileStore, root: string) {
    this.#store = store
    this.root = root
  }

  /** Why it is not scanned. */
  get limit(): 'broad-folder' | 'large-folder' | undefined {
    if (this.#store.bounds.isTooBroad(this.root)) return 'broad-folder'
    return Date.now() - this.#tooLargeAt < RECOUNT_AFTER_MS ? 'large-folder' : undefined
  }

  get isScanned(): boolean {
    return this.#tree !== undefined && this.#tree === this.#prepared
  }

  /** Call it in a transaction, before each piece of work. */
  use(): Tree {
    const id = this.#store.copies.useRoot(this.root)
    this.usedAt = Date.now()
    if (this.#tree?.id === id) return this.#tree
    this.#forget()
    return (this.#tree = new Tree(this.#store, this.root, id, finding => this.#attribute(finding)))
  }

  /** Resolves when a scan that began after this call has ended, to the reason if it fell short. */
  scan(): Promise<Gap | undefined> {
    this.#waitingScan ??= this.#lastScan.then(() => {
      this.#waitingScan = undefined
      return this.#scanNow()
    })
    return (this.#lastScan = this.#waitingScan)
  }

  /** Gives the paths and the folders above them that are absent. */
  look(paths: Iterable<string>): string[] {
    return this.#update(tree => [...paths].flatMap(path => tree.look(path)))
  }

  /** Takes in what a restore wrote, which is in the journal already. */
  acknowledge(paths: readonly string[]): void {
    this.#muted = true
    try {
      this.look(paths.filter(path => !this.#store.bounds.isOutside(this.root, path)))
    } catch {
      // The tree is forgotten, and the next scan makes a new one.
    } finally {
      this.#muted = false
    }
  }

  async #scanNow(): Promise<Gap | undefined> {
    if (this.#store.settings.record !== 'all') return 'file-tools'
    if (this.limit) return this.limit
    try {
      const tree = this.#update(current => current)
      if (this.#prepared !== tree) {
        this.#prepared = tree
        tree.track(await trackedPaths(this.root))
      }
      const scan = tree.scan()
      const slice = (current: Tree): 'done' | 'too-large' | undefined => {
        if (current !== tree) throw new Error('The copies were dropped')
        for (const end = performance.now() + SLICE_MS; performance.now() < end;) {
          const step = scan.next()
          if (step.done) return step.value
        }
        return undefined
      }
      let outcome = this.#update(slice)
      for (; !outcome; outcome = this.#update(slice)) await nextTask()
      if (outcome === 'too-large') this.#tooLargeAt = Date.now()
      return this.limit
    } catch {
      return 'failed'
    }
  }

  #update<Value>(work: (tree: Tree) => Value): Value {
    try {
      return this.#store.db.transaction(() => {
        return work(this.#tree ?? this.use())
      })
    } catch (error) {
      // The tree now knows of copies and changes that were rolled back.
      this.#forget()
      throw error
    } finally {
      this.#writers.clear()
    }
  }

  /** What the calls under way changed can no longer be told. */
  #forget(): void {
    this.#tree = this.#prepared = undefined
    this.suspects.clear()
  }

  #attribute(finding: Finding): void {
    if (this.#muted || this.suspects.size === 0) return
    const evidence = { ...finding, hasRival: (suspect: Suspect): boolean => this.#hasRival(suspect) }
    for (const { mark, owner } of claimsOn(evidence, [...this.suspects])) {
      this.#store.journal.record({ ...finding, mark, owner })
    }
  }

  /** Another process, or a session whose folder lies in or around this one, writes without this tree being told. */
  #hasRival({ sessionId, startedAt }: Suspect): boolean {
    const { journal } = this.#store
    const writers = this.#writers.get(startedAt) ?? journal.writersIn(this.root, startedAt)
    this.#writers.set(startedAt, writers)
    const isFollowed = (mark: Mark): boolean =>
      mark.endedAt === null
        ? [...this.suspects].some(suspect => suspect.mark === mark.id)
        : mark.root === this.root && journal.isOurs(mark) && !mark.gap
    return writers.some(mark => mark.sessionId !== sessionId && !isFollowed(mark))
  }
}
