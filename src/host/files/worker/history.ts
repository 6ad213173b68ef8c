// Answers from the journal: diffs, what each turn changed, and past restores.
import { isUtf8 } from 'node:buffer'
import { structuredPatch } from 'diff'
import { differenceOf, tracksOf, type Track } from '../../../core/files/plan.ts'
import { same, type State } from '../../../core/files/state.ts'
import type { FileDiff, FilePoint, PastRestore } from '../../../core/files/types.ts'
import type { Mark } from './journal.ts'
import { readPlace } from './look.ts'
import { messagesIn, spanOf, turnsIn, type Scope } from './points.ts'
import { folderOf, namer } from './preview.ts'
import type { FileStore } from './store.ts'

const DIFF_BYTES = 2 ** 20
const DIFF_MS = 200

const isFolderOnly = ({ before, after }: Track): boolean =>
  [before.kind, after.kind].every(kind => kind === 'folder' || kind === 'absent')

const filesChangedBy = ({ journal }: FileStore, marks: readonly Mark[]): Track[] =>
  [...tracksOf(journal.changesOf(marks)).values()].filter(
    track => !same(track.before, track.after) && !isFolderOnly(track),
  )

/** By message id, for the messages of every version that changed any. */
export function filesByTurn(store: FileStore, scope: Scope): Record<string, string[]> {
  const marks = store.journal.marksOf(scope.sessionIds)
  const turns = turnsIn(marks)
  const shown = namer(folderOf(store, scope))
  const entries = [...messagesIn(marks, scope.sessionId)].map(([id, message]): [string, string[]] => {
    const writers = turns.get(message)?.filter(mark => mark.kind === 'tool' || mark.kind === 'command') ?? []
    return [id, writers.length > 0 ? filesChangedBy(store, writers).map(track => shown(track.path)) : []]
  })
  return Object.fromEntries(entries.filter(([, paths]) => paths.length > 0))
}

/** Newest first. */
export function restoresIn(store: FileStore, scope: Scope): PastRestore[] {
  const { journal } = store
  const marks = journal.marksOf(scope.sessionIds)
  const restores = marks.filter(mark => mark.kind === 'restore' && mark.endedAt !== null)
  const shown = namer(folderOf(store, scope))
  return restores.toReversed().map(mark => {
    // An undo that was cut short may never have reached the paths that it names.
    const undos = restores.filter(other => other.undoes === mark.key && !other.gap)
    const undone = new Set(journal.changesOf(undos).map(change => change.path))
    const tracks = [...tracksOf(journal.changesOf([mark])).values()]
    const files = tracks.filter(track => !isFolderOnly(track))
    return {
      id: mark.key,
      sessionId: mark.sessionId,
      at: mark.startedAt,
      messagesSince: marks.filter(other => other.kind === 'message' && other.id > mark.id).length,
      state: mark.gap ? 'interrupted' : 'done',
      undoes: mark.undoes ?? undefined,
      paths: (files.length > 0 ? files : tracks).filter(({ path }) => !undone.has(path)).map(({ path }) => shown(path)),
    }
  })
}

/** From the point to the disk, or to how the recorded changes left the path. Undefined unless the journal has it. */
export function diffOf(
  store: FileStore,
  scope: Scope,
  point: FilePoint,
  path: string,
  until: 'now' | 'recorded',
): FileDiff | undefined {
  const shown = namer(folderOf(store, scope))
  const changes = store.journal.changesOf(spanOf(store.journal, scope, point).marks)
  const [track] = tracksOf(changes.filter(change => shown(change.path) === path)).values()
  if (!track) return undefined

  const contentOf = (state: State): Buffer | undefined => {
    if (state.kind === 'file') return store.copies.get(state.hash)
    return state.kind === 'unknown' ? undefined : Buffer.from(state.kind === 'link' ? `→ ${state.target}\n` : '')
  }
  const { before } = track
  const { state: after, content } = until === 'now' ? readPlace(store, track) : { state: track.after }
  const modes = 'mode' in before && 'mode' in after && before.mode !== after.mode
  return {
    path,
    difference: differenceOf(before, after),
    mode: modes ? { was: before.mode, now: after.mode } : undefined,
    ...hunksBetween(contentOf(before), content?.bytes ?? contentOf(after)),
  }
}

function hunksBetween(was: Buffer | undefined, now: Buffer | undefined): Pick<FileDiff, 'hunks' | 'omitted'> {
  if (!was || !now) return { hunks: [], omitted: 'no-copy' }
  if (was.equals(now)) return { hunks: [] }
  if ([was, now].some(bytes => bytes.includes(0) || !isUtf8(bytes))) return { hunks: [], omitted: 'binary' }
  const patch =
    Math.max(was.length, now.length) <= DIFF_BYTES &&
    structuredPatch('', '', was.toString(), now.toString(), '', '', { context: 3, timeout: DIFF_MS })
  if (!patch) return { hunks: [], omitted: 'too-long' }
  return { hunks: patch.hunks.map(({ oldStart, newStart, lines }) => ({ oldStart, newStart, lines })) }
}
