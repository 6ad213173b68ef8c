// What putting a conversation's changes back would do to each path.
import { movesFor, type Disk, type Item } from './moves.ts'
import { parentsOf } from './paths.ts'
import { continues, same, type Change, type State } from './state.ts'
import type { Blocker, Difference, Verdict } from './types.ts'

/** One path's changes as a whole: `before` the first and `after` the last. */
export interface Track extends Change {
  /** Whether each change began where the one before it ended. If not, somebody else's work is in between. */
  unbroken: boolean
}

const LEAST_CERTAIN_FIRST = ['unclear', 'command'] as const

export function tracksOf(changes: readonly Change[]): Map<string, Track> {
  const tracks = new Map<string, Track>()
  for (const change of changes) {
    const track = tracks.get(change.path)
    if (!track) tracks.set(change.path, { ...change, unbroken: true })
    else {
      track.unbroken &&= continues(track.after, change.before)
      track.owner = LEAST_CERTAIN_FIRST.find(owner => [track.owner, change.owner].includes(owner)) ?? change.owner
      track.after = change.after
    }
  }
  return tracks
}

export const differenceOf = (earlier: State, later: State): Difference =>
  earlier.kind === 'absent' ? 'added' : later.kind === 'absent' ? 'deleted' : 'changed'

/** The paths that differ from what they held before `changes`, sorted. */
export function planRestore(changes: readonly Change[], disk: Disk): Item[] {
  const tracks = tracksOf(changes)
  const lastCopies = lastCopiesIn(changes, tracks, disk)
  const items = [...tracks.values()].flatMap((track): Item[] => {
    const { root, path, before: target } = track
    // Links are never followed, so what the path holds behind one is not known.
    const behindLink = parentsOf(track).some(
      parent => disk.stateOf({ root, path: parent }).kind === 'link' && tracks.get(parent)?.before.kind !== 'folder',
    )
    const now = behindLink ? track.after : disk.stateOf(track)
    if (same(now, target)) return []
    const blocker = behindLink ? 'parent' : blockerOf(track, now, disk)
    const verdict = blocker ? 'blocked' : verdictOf(track, now, lastCopies.has(path))
    return [{ root, path, now, target, verdict, blocker, duringCommand: track.owner === 'command', implied: false }]
  })

  const parents = new Set(items.flatMap(parentsOf))
  for (const item of items) {
    const kinds = [item.now.kind, item.target.kind]
    item.implied = parents.has(item.path) && kinds.includes('folder') && kinds.includes('absent')
  }
  const { stuck } = movesFor(items, () => true, disk)
  return items
    .map((item): Item => (stuck.has(item.path) ? { ...item, verdict: 'blocked', blocker: stuck.get(item.path) } : item))
    .sort((a, b) => (a.path < b.path ? -1 : 1))
}

/** The paths whose boxes start ticked: the safe ones that need no other path to be overwritten. */
export function defaultSelection(items: readonly Item[], disk: Disk): Set<string> {
  return new Set(movesFor(items, item => item.verdict === 'safe', disk).moves.map(move => move.path))
}

/**
 * The paths that may hold all that is left of something which a restore does not bring back by itself, such as a file
 * with a hand edit that the agent then renamed. It follows such content through any number of moves.
 */
function lastCopiesIn(changes: readonly Change[], tracks: ReadonlyMap<string, Track>, disk: Disk): Set<string> {
  const found = new Set<string>()
  const isSafe = (path: string): boolean => {
    const track = tracks.get(path)
    if (!track) return true
    const now = disk.stateOf(track)
    // If the user has put it back themselves, only what came in between can be lost.
    const asLeft = same(now, track.before) ? track.after : now
    return !blockerOf(track, asLeft, disk) && verdictOf(track, asLeft, found.has(path)) === 'safe'
  }
  const hasContent = ({ kind }: State): boolean => kind === 'file' || kind === 'unknown'
  const lostHashes = new Set<string>()
  const ofCalls = changes.filter(({ owner }) => owner !== 'restore')

  for (const call of Map.groupBy(ofCalls, change => change.mark).values()) {
    const lost = call
      .filter(({ before, after }) => hasContent(before) && !hasContent(after))
      .filter(({ path, before }) => before.kind === 'unknown' || !isSafe(path))
    for (const { before } of lost) if (before.kind === 'file') lostHashes.add(before.hash)
    for (const { path, after } of call) {
      if (after.kind !== 'file') continue
      const isNew = tracks.get(path)?.before.kind === 'absent'
      if (lostHashes.has(after.hash) || (isNew && lost.length > 0)) found.add(path)
    }
  }
  // A copy may also have been made before its original was deleted.
  for (const { path, after } of tracks.values())
    if (after.kind === 'file' && lostHashes.has(after.hash)) found.add(path)
  return found
}

function blockerOf({ before, after }: Track, now: State, disk: Disk): Blocker | undefined {
  if (before.kind === 'unknown') return before.reason
  if (now.kind === 'unknown') return now.reason
  if (after.kind === 'unknown' && now.kind !== 'absent') return after.reason
  if (now.kind === 'file' && now.hardLinked) return 'hard-link'
  return before.kind === 'file' && !disk.hasCopy(before.hash) ? 'copy-lost' : undefined
}

function verdictOf({ unbroken, after, owner }: Track, now: State, isLastCopy: boolean): Verdict {
  if (!unbroken || !same(after, now)) return 'conflict'
  if (owner === 'unclear') return 'unclear'
  return isLastCopy ? 'last-copy' : 'safe'
}
