// What putting a conversation's changes back would do to each path.
import { movesFor, type Disk, type Item } from './moves.ts'
import { parentsOf } from './paths.ts'
import { same, type Change, type State } from './state.ts'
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
      track.unbroken &&= same(track.after, change.before)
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
  const destructive = new Set(
    changes
      .filter(({ before, after }) => before.kind === 'unknown' && after.kind === 'absent')
      .map(change => change.mark),
  )
  const lastCopies = new Set(
    changes.filter(({ mark, after }) => destructive.has(mark) && after.kind === 'file').map(change => change.path),
  )
  const items = [...tracks.values()].flatMap((track): Item[] => {
    const { root, path, before: target } = track
    // Links are never followed, so what the path holds behind one is not known.
    const behindLink = parentsOf(track).some(
      parent => disk.stateOf({ root, path: parent }).kind === 'link' && tracks.get(parent)?.before.kind !== 'folder',
    )
    const now = behindLink ? track.after : disk.stateOf(track)
    if (same(now, target)) return []
    const blocker = behindLink ? 'parent' : blockerOf(track, now, disk)
    const verdict = blocker ? 'blocked' : verdictOf(track, now, target.kind === 'absent' && lastCopies.has(path))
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
