// Turns the paths that the user ticked into moves, and moves into steps that are safe in their order.
import { parentsOf, type Place } from './paths.ts'
import { ABSENT, same, type Move, type State } from './state.ts'
import type { Blocker, Verdict } from './types.ts'

/** The workspace and the store, as they are now. */
export interface Disk {
  /** Follows no link: whatever lies under something other than a folder is absent. */
  stateOf(place: Place): State
  namesIn(folder: string): string[]
  hasCopy(hash: string): boolean
}

export interface Item extends Place {
  now: State
  target: State
  verdict: Verdict
  blocker?: Blocker
  duringCommand: boolean
  /** A folder that comes and goes with the paths in it. It has no box of its own. */
  implied: boolean
}

const PLAIN_FOLDER: State = { kind: 'folder', mode: 0o755 }
const OWNER_MAY_WRITE = 0o700

const outerFirst = (a: Place, b: Place): number => a.path.length - b.path.length
const innerFirst = (a: Place, b: Place): number => outerFirst(b, a)
const moveOf = ({ root, path, now, target }: Item): Move => ({ root, path, before: now, after: target })

/** `stuck` are the ticked paths that something unticked stands in the way of. */
export function movesFor(
  items: readonly Item[],
  isTicked: (item: Item) => boolean,
  disk: Disk,
): { moves: Move[]; stuck: Map<string, Blocker> } {
  const ticked = items.filter(item => !item.implied && item.verdict !== 'blocked' && isTicked(item))
  const parents = new Set(ticked.flatMap(parentsOf))
  const emptied = items.filter(
    item => item.implied && item.verdict === 'safe' && item.target.kind === 'absent' && parents.has(item.path),
  )
  const targets = new Map(items.map(item => [item.path, item.target]))
  const moves = new Map([...ticked, ...emptied].map(item => [item.path, moveOf(item)]))
  const stuck = new Map<string, Blocker>()

  for (const { path, before, after } of [...moves.values()].sort(innerFirst)) {
    if (before.kind !== 'folder' || after.kind === 'folder') continue
    if (disk.namesIn(path).every(name => moves.get(`${path}/${name}`)?.after.kind === 'absent')) continue
    moves.delete(path)
    stuck.set(path, 'not-empty')
  }

  for (const move of [...moves.values()].sort(outerFirst)) {
    if (move.after.kind === 'absent') continue
    const { root } = move
    const stateAfter = (path: string): State => moves.get(path)?.after ?? disk.stateOf({ root, path })
    const missing = parentsOf(move).filter(path => stateAfter(path).kind !== 'folder')
    if (missing.some(path => moves.has(path) || stateAfter(path).kind !== 'absent')) {
      moves.delete(move.path)
      stuck.set(move.path, 'parent')
      continue
    }
    for (const path of missing) {
      const target = targets.get(path)
      moves.set(path, { root, path, before: ABSENT, after: target?.kind === 'folder' ? target : PLAIN_FOLDER })
    }
  }
  return { moves: [...moves.values()], stuck }
}

/** Each step is one change to the disk. Taken backwards and reversed, any first part of them undoes itself. */
export function stepsOf(moves: readonly Move[]): Move[] {
  const removals: Move[] = []
  const writes: Move[] = []
  const folderModes: Move[] = []
  for (const move of moves) {
    const { before, after } = move
    const makesWay = after.kind === 'absent' || (before.kind === 'folder') !== (after.kind === 'folder')
    const cleared = makesWay ? ABSENT : before
    // A read-only folder gets its mode once it has been filled.
    const written: State = after.kind === 'folder' ? { ...after, mode: after.mode | OWNER_MAY_WRITE } : after
    removals.push({ ...move, after: cleared })
    writes.push({ ...move, before: cleared, after: written })
    folderModes.push({ ...move, before: written })
  }

  // On most Windows and macOS disks, names that differ only in case are one name.
  const fold = (path: string): string => path.normalize().toLowerCase()
  const created = new Set(
    writes.filter(step => step.before.kind === 'absent' && step.after.kind !== 'absent').map(step => fold(step.path)),
  )
  const blocksWrite = (step: Move): boolean => [...parentsOf(step), step.path].some(path => created.has(fold(path)))
  const { early = [], last = [] } = Object.groupBy(removals.sort(innerFirst), step =>
    blocksWrite(step) ? 'early' : 'last',
  )
  return [...early, ...writes.sort(outerFirst), ...last, ...folderModes.sort(innerFirst)].filter(
    step => !same(step.before, step.after),
  )
}
