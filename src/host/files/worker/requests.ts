// Everything that the host's thread can ask of the worker.
import type { Move } from '../../../core/files/state.ts'
import type {
  FileDiff,
  FilePlan,
  FilePoint,
  FilesStatus,
  PastRestore,
  RestoreOutcome,
  RestoreProgress,
} from '../../../core/files/types.ts'
import { diffOf, filesByTurn, restoresIn } from './history.ts'
import { spanOf, type Scope } from './points.ts'
import { gitFactsOf, preview, type Question } from './preview.ts'
import { Recording } from './recording.ts'
import { recover, restore, revert, type RestoreRequest } from './restore.ts'
import { clear, recordedSessions, sweep } from './retention.ts'
import type { FileStore } from './store.ts'

export interface Requests extends Pick<Recording, 'note' | 'begin' | 'intend' | 'overdue' | 'release'> {
  /** True if the store needs a sweep to make room. */
  end(...args: Parameters<Recording['end']>): boolean
  plan(question: Question): Promise<FilePlan>
  diff(scope: Scope, point: FilePoint, path: string, until: 'now' | 'recorded'): FileDiff | undefined
  filesByTurn(scope: Scope): Promise<Record<string, string[]>>
  restores(scope: Scope): PastRestore[]
  restore(request: RestoreRequest): Promise<RestoreOutcome>
  revert(restoreId: string): string[]
  recover(): void
  status(): Pick<FilesStatus, 'full' | 'limited'>
  recordedSessions(): string[]
  sweep(conversations: ReadonlyMap<string, string>): void
  clear(): void
  close(): Promise<void>
}

/** What the worker tells the host's thread unasked. */
export interface Notices {
  progress(restoreId: string, progress: RestoreProgress): void
}

export function requestsTo(store: FileStore, notices: Notices): Requests {
  const recording = new Recording(store)
  const onWritten = (moves: readonly Move[]): void => recording.acknowledge(moves.map(move => move.path))
  const recoverNow = (): void => onWritten(recover(store))
  /** For whatever reads the journal: another process may have died in a restore since we last looked. */
  const afterRecovery = <Value>(work: () => Value): Value => {
    recoverNow()
    return work()
  }

  return {
    note: (...args) => recording.note(...args),
    begin: (...args) => afterRecovery(() => recording.begin(...args)),
    intend: (...args) => recording.intend(...args),
    overdue: id => recording.overdue(id),
    release: id => recording.release(id),
    end(...args) {
      recording.end(...args)
      return store.copies.refused
    },

    async plan(question) {
      await recording.catchUp(spanOf(store.journal, question, question.point).marks)
      const git = await gitFactsOf(store, question)
      return afterRecovery(() => preview(store, question, git).plan)
    },
    diff: (...args) => diffOf(store, ...args),
    async filesByTurn(scope) {
      await recording.catchUp(store.journal.marksOf(scope.sessionIds))
      return filesByTurn(store, scope)
    },
    restores: scope => afterRecovery(() => restoresIn(store, scope)),

    async restore(request) {
      await recording.catchUp()
      const git = await gitFactsOf(store, request)
      const onProgress = (progress: RestoreProgress): void => notices.progress(request.restoreId, progress)
      return afterRecovery(() => restore(store, request, git, { onProgress, onWritten }))
    },
    revert: restoreId => afterRecovery(() => revert(store, restoreId, onWritten)),
    recover: recoverNow,

    status: () => ({ full: store.copies.refused, limited: recording.limited() }),
    recordedSessions: () => recordedSessions(store),
    sweep(conversations) {
      recording.dropIdle()
      sweep(store, conversations)
    },
    clear: () => afterRecovery(() => clear(store)),
    async close() {
      await recording.catchUp()
      store.db.close()
      store.signOfLife.remove()
    },
  }
}
