// The steps of operations that have not ended. Each is written down before it is taken, so that a crash can be undone.
import type { Handback } from '../../core/replies.ts'
import type { UnplacedVersion } from '../../core/versions/place.ts'
import type { Database } from './database.ts'

/** A session is made, to become a version once it has accepted its message. */
export interface BranchStep {
  kind: 'branch'
  version: UnplacedVersion
  /** Default: the "Archive original" setting. */
  archive?: boolean
  /** An edit imported from format 1 was done only once its message was in the transcript. */
  needsTranscript?: true
  /** For a branch that is sent no message: it is verified, and on disk. */
  isWhole?: true
}

/** Work is stopped, which discards these queued messages. */
export interface StopStep {
  kind: 'stop'
  queue: Handback[]
}

/** Files are restored for the branch, and go back if it does not become a version. */
export interface FilesStep {
  kind: 'files'
  restoreId: string
}

export type Step = BranchStep | StopStep | FilesStep

export interface OpenOperation {
  id: string
  conversation: string
  /** The sign of life of the DSH that runs it. */
  process: string
}

export class Journal {
  readonly #database: Database

  constructor(database: Database) {
    this.#database = database
  }

  /** A step replaces the operation's earlier one of the same kind. */
  record({ id, conversation, process }: OpenOperation, step: Step): void {
    this.#database.run(
      `INSERT INTO steps (operation, conversation, process, kind, step) VALUES (?, ?, ?, ?, ?)
       ON CONFLICT (operation, kind) DO UPDATE SET step = excluded.step`,
      id,
      conversation,
      process,
      step.kind,
      JSON.stringify(step),
    )
  }

  /** Oldest first. */
  open(): OpenOperation[] {
    return this.#database.all(
      'SELECT operation AS id, conversation, process FROM steps GROUP BY operation ORDER BY min(number)',
    )
  }

  stepsOf(operation: OpenOperation): Step[] {
    const sql = 'SELECT step FROM steps WHERE operation = ? ORDER BY number'
    return this.#database.all<{ step: string }>(sql, operation.id).map(({ step }) => JSON.parse(step))
  }

  /** The conversation that a session is about to join. */
  awaiting(session: string): string | undefined {
    return this.#branchStep(session)?.conversation
  }

  /** The version that a session is about to be. Its first step runs before that is stored. */
  versionToBe(session: string): BranchStep['version'] | undefined {
    const row = this.#branchStep(session)
    return row && JSON.parse(row.step).version
  }

  end(operation: OpenOperation): void {
    this.#database.run('DELETE FROM steps WHERE operation = ?', operation.id)
  }

  #branchStep(session: string): { conversation: string; step: string } | undefined {
    const sql = `SELECT conversation, step FROM steps WHERE kind = 'branch' AND step ->> '$.version.session' = ?`
    return this.#database.one(sql, session)
  }
}
