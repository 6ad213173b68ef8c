// Restores all of the ticked paths or none. What they hold is saved and journalled before the first write.
import { reasonOf } from '../../../core/failure.ts'
import { movesFor, stepsOf } from '../../../core/files/moves.ts'
import { reversed, same, type Move } from '../../../core/files/state.ts'
import type { FilePick, GitFacts, RestoreOutcome, RestoreProgress } from '../../../core/files/types.ts'
import { headOf } from './git.ts'
import type { Mark } from './journal.ts'
import { readPlace } from './look.ts'
import { obstacleTo, preview, tokenOf, type Question } from './preview.ts'
import type { FileStore } from './store.ts'
import { isDue, removeTemporary, takeStep } from './writer.ts'

export interface RestoreRequest extends Question {
  restoreId: string
  /** By default, what the plan selects. */
  picks?: readonly FilePick[]
}

export interface Listeners {
  onProgress(progress: RestoreProgress): void
  /** Called with the paths that may have been written. */
  onWritten(moves: readonly Move[]): void
}

/** Synchronous on purpose: a tool call that starts meanwhile waits for the worker, and so for the restore. */
export function restore(
  store: FileStore,
  request: RestoreRequest,
  git: GitFacts | undefined,
  { onProgress, onWritten }: Listeners,
): RestoreOutcome {
  const { db, journal, copies } = store
  const { restoreId, sessionId, point } = request
  if (journal.restore(restoreId)) throw new Error(`The restore ${restoreId} has been made already.`)
  const { plan, items, disk, shown } = preview(store, request, git)
  const changed = (): RestoreOutcome => ({ ok: false, code: 'changed', plan: preview(store, request, git).plan })

  const picks = new Map(
    (request.picks ?? plan.files.filter(file => file.selected)).map(pick => [pick.path, pick.token]),
  )
  const ticked = new Set(
    items.filter(
      item => !item.implied && item.verdict !== 'blocked' && picks.get(shown(item.path)) === tokenOf(item, git),
    ),
  )
  if (ticked.size < picks.size) return changed()
  const { moves } = movesFor(items, item => ticked.has(item), disk)
  const [first] = moves
  const moved = new Set(moves.map(move => shown(move.path)))
  const { restored = [], kept = [] } = Object.groupBy(
    plan.files.map(file => file.path),
    path => (moved.has(path) ? 'restored' : 'kept'),
  )
  if (!first) return { ok: true, restored, kept }

  const damaged = moves.flatMap(({ after }) => (after.kind === 'file' && !copies.get(after.hash) ? after.hash : []))
  if (damaged.length > 0) {
    db.transaction(() => damaged.forEach(hash => copies.discard(hash)))
    return changed()
  }

  const begun = db.durably((): number | RestoreOutcome => {
    // In one transaction, so that two processes cannot both begin.
    const roots = moves.map(move => move.root)
    const obstacle = obstacleTo(store, roots, request.busyFolders)
    if (obstacle) return { ok: false, code: obstacle }
    if (!moves.every(move => save(store, move))) return changed()
    const undoes = point.kind === 'undo' ? point.restoreId : undefined
    const { root } = first
    const mark = journal.begin({ kind: 'restore', key: restoreId, sessionId, root, undoes, head: headOf(root) })
    moves.forEach(move => journal.record({ ...move, mark, owner: 'restore' }))
    return mark
  })
  if (typeof begun !== 'number') return begun

  const steps = stepsOf(moves)
  let done = 0
  try {
    for (const step of steps) {
      onProgress({ done, total: steps.length })
      takeStep(store, step, begun)
      done++
    }
    db.durably(() => journal.end(begun))
    return { ok: true, restored, kept }
  } catch (error) {
    const failed = steps[done]
    const stranded = rollBack(store, begun, { taken: done }).map(shown)
    return { ok: false, code: 'failed', reason: (failed ? `${shown(failed.path)}: ` : '') + reasonOf(error), stranded }
  } finally {
    onWritten(moves)
  }
}

/** False if the path no longer holds what the plan saw. The store's cap does not hold here. */
function save(store: FileStore, move: Move): boolean {
  const { state, content } = readPlace(store, move)
  if (content) store.copies.put(content)
  return same(state, move.before)
}

interface Extent {
  /** How many of its steps were taken. */
  taken?: number
  leavesAll?: boolean
}

/** Much later, the same contents may be those of another branch or of a new commit, which are not ours to change. */
const extentLater = ({ root, head }: Mark): Extent => ({
  leavesAll: root !== null && head !== null && head !== JSON.stringify(headOf(root)),
})

/**
 * Takes back a restore's steps. After a kill it is not known how many were taken, so the disk decides. A path that
 * cannot be put back, or that somebody has changed since, stays in the journal with its saved content, and is returned.
 */
function rollBack(store: FileStore, mark: number, { taken = Infinity, leavesAll = false }: Extent): string[] {
  const { db, journal } = store
  const moves = journal.changesOf([{ id: mark }])
  const steps = stepsOf(moves)
  const attempt = (work: () => void): void => {
    try {
      work()
    } catch {
      // The path is found below, among those that are not back.
    }
  }
  // The step that failed may have left its temporary file, or a folder without its mode.
  const begun = steps.slice(0, steps[taken]?.after.kind === 'folder' ? taken + 1 : taken)
  steps.forEach(step => attempt(() => removeTemporary(store, step, mark)))
  for (const step of leavesAll ? [] : begun.toReversed().map(reversed)) {
    attempt(() => isDue(store, step) && takeStep(store, step, mark))
    attempt(() => removeTemporary(store, step, mark))
  }
  const touched = new Set(begun.map(step => step.path))
  const stranded = moves
    .filter(move => touched.has(move.path) && !same(readPlace(store, move).state, move.before))
    .map(move => move.path)
  db.durably(() => {
    journal.keepOnly(mark, stranded)
    journal.end(mark, { gap: 'cut-short' })
  })
  return stranded
}

/** Rolls back the restores whose process died, or whose end could not be written. Gives the moves that they had. */
export function recover(store: FileStore): Move[] {
  const { db, journal } = store
  // Our own restores are synchronous, so one of ours that is open is not under way.
  const orphans = (): Mark[] =>
    journal.unfinished().filter(mark => mark.kind === 'restore' && (journal.isOurs(mark) || !journal.isRunning(mark)))
  if (orphans().length === 0) return []
  const claimed = db.transaction(() => {
    const marks = orphans()
    marks.forEach(mark => journal.takeOver(mark.id))
    return marks
  })
  const moves = journal.changesOf(claimed)
  claimed.toReversed().forEach(mark => rollBack(store, mark.id, extentLater(mark)))
  return moves
}

/** Takes back a restore as if it had never been asked for. Gives the paths that had changed since, and were left. */
export function revert(store: FileStore, restoreId: string, onWritten: Listeners['onWritten']): string[] {
  const { db, journal } = store
  const mark = journal.restore(restoreId)
  if (!mark) return []
  if (journal.isRunning(mark)) throw new Error('Another DSH process is restoring these files.')
  const moves = journal.changesOf([mark])
  // One that has been rolled back keeps what it left, as those paths may hold newer work.
  if (mark.gap) return moves.map(move => move.path)
  db.durably(() => journal.takeOver(mark.id))
  const stranded = rollBack(store, mark.id, extentLater(mark))
  onWritten(moves)
  if (stranded.length === 0) db.transaction(() => journal.remove(mark.id))
  return stranded
}
