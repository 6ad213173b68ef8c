// Files that follow the conversation: all that the rest of the host sees of recording and restoring.
import { existsSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { reasonOf } from '../../core/failure.ts'
import type {
  FileDiff,
  FilePick,
  FilePlan,
  FilePoint,
  FilesStatus,
  Gap,
  PastRestore,
  RestoreOutcome,
  RestoreProgress,
} from '../../core/files/types.ts'
import type { ToolHooks } from '../dsh/port.ts'
import { Recorder } from './recorder.ts'
import { Thread } from './thread.ts'
import type { Scope } from './worker/points.ts'
import { within } from '../within.ts'
import { databaseIn, LIMITS, type FilesConfig, type Limits } from './worker/settings.ts'

const PLAN_TIMEOUT_MS = 30_000
const SWEEP_EVERY_MS = 86_400_000
/** The first sweep keeps out of DSH's start, and a full store is swept no more often than this. */
const SWEEP_PAUSE_MS = 60_000

export interface FilesOptions {
  config: FilesConfig
  hooks: ToolHooks
  dataFolder: string
  dshHome: string
  /** The module that runs `worker/index.ts`. */
  worker: URL
  /** All sessions of a session's conversation. */
  sessionsOf(sessionId: string): readonly string[]
  conversationOf(sessionId: string): string
  report(problem: string): void
  limits?: Partial<Limits>
}

export interface RestoreOptions {
  /** Chosen by the caller, so that it can journal the id first, and `revert` it whatever happened. */
  restoreId: string
  sessionId: string
  point: FilePoint
  /** The ticked paths of a plan. By default, those that the plan selects now. */
  picks?: readonly FilePick[]
}

export class Files {
  readonly #options: FilesOptions
  readonly #thread: Thread
  /** By restore id. */
  readonly #progress = new Map<string, RestoreProgress & { sessionId: string }>()
  /** Sessions that did something that not even a gap could be stored for. */
  readonly #incomplete = new Set<string>()
  readonly #stops: (() => void)[] = []
  #lastProblem: string | undefined
  #sweptAt = 0

  constructor(options: FilesOptions) {
    const { config, hooks, dataFolder, dshHome, worker } = options
    const limits = { ...LIMITS, ...options.limits }
    this.#options = options
    this.#thread = new Thread(
      worker,
      { ...config, dataFolder, dshHome, userHome: homedir(), limits },
      { progress: (restoreId, progress) => void Object.assign(this.#progress.get(restoreId) ?? {}, progress) },
    )
    if (this.#isOff) return

    const recorder = new Recorder(this.#thread, limits.deadlineMs, {
      conversationOf: options.conversationOf,
      onFailure: (sessionId, error) => {
        this.#incomplete.add(sessionId)
        this.#complain(error)
      },
      onFull: () => Date.now() - this.#sweptAt > SWEEP_PAUSE_MS && sweep(),
    })
    const sweep = (): void => void this.sweep().catch(error => this.#complain(error))
    const timers = [setTimeout(sweep, SWEEP_PAUSE_MS).unref(), setInterval(sweep, SWEEP_EVERY_MS).unref()]
    this.#stops.push(
      hooks.listen(recorder),
      () => recorder.close(),
      () => timers.forEach(clearTimeout),
    )
    if (this.#hasStore) this.#thread.remote.recover().catch(error => this.#complain(error))
  }

  /** What restoring to a point would do, and so also how the disk differs from it. It never rejects. */
  async plan(sessionId: string, point: FilePoint, timeoutMs: number = PLAN_TIMEOUT_MS): Promise<FilePlan> {
    const none = (gap: Gap): FilePlan => ({ point, files: [], gaps: [gap] })
    if (!this.#hasRecords) return none(this.#isOff ? 'off' : 'not-recorded')
    try {
      const scope = this.#scopeOf(sessionId)
      const asked = this.#thread.remote.plan({ ...scope, point, busyFolders: this.#busyFolders(scope.sessionIds) })
      const plan = await within(timeoutMs, asked)
      if (!plan) return { ...none('failed'), problem: 'the disk did not answer in time' }
      const isIncomplete = scope.sessionIds.some(id => this.#incomplete.has(id))
      return isIncomplete ? { ...plan, gaps: [...new Set([...plan.gaps, 'failed' as const])] } : plan
    } catch (error) {
      this.#complain(error)
      return { ...none('failed'), problem: reasonOf(error) }
    }
  }

  /** From the point to the disk, or to how the recorded changes left the path. Undefined unless the journal has it. */
  async diff(
    sessionId: string,
    point: FilePoint,
    path: string,
    until: 'now' | 'recorded' = 'now',
  ): Promise<FileDiff | undefined> {
    return !this.#hasRecords ? undefined : this.#thread.remote.diff(this.#scopeOf(sessionId), point, path, until)
  }

  /** The paths changed in answer to each message of the conversation, by message id. */
  async filesByTurn(sessionId: string): Promise<Record<string, string[]>> {
    return !this.#hasRecords ? {} : this.#thread.remote.filesByTurn(this.#scopeOf(sessionId))
  }

  /** The conversation's restores, newest first. To undo one, restore to its `undo` point. */
  async restores(sessionId: string): Promise<PastRestore[]> {
    return !this.#hasRecords ? [] : this.#thread.remote.restores(this.#scopeOf(sessionId))
  }

  /** Rejects only if the store cannot be reached to roll it back. That happens at the next start then. */
  async restore(request: RestoreOptions): Promise<RestoreOutcome> {
    if (this.#isOff) return { ok: false, code: 'failed', reason: 'files.record is off', stranded: [] }
    this.#progress.set(request.restoreId, { sessionId: request.sessionId, done: 0, total: 0 })
    try {
      const scope = this.#scopeOf(request.sessionId)
      return await this.#thread.remote.restore({ ...request, ...scope, busyFolders: this.#busyFolders([]) })
    } catch (error) {
      // The worker may have died between two writes. Its successor rolls them back before it answers.
      const past = (await this.restores(request.sessionId)).find(({ id }) => id === request.restoreId)
      if (past?.state === 'done') throw error
      return { ok: false, code: 'failed', reason: reasonOf(error), stranded: past?.paths ?? [] }
    } finally {
      this.#progress.delete(request.restoreId)
    }
  }

  /** Of the restore that is under way in a session's conversation. */
  progress(sessionId: string): RestoreProgress | undefined {
    const { sessionIds } = this.#scopeOf(sessionId)
    const found = [...this.#progress.values()].find(each => sessionIds.includes(each.sessionId))
    return found && { done: found.done, total: found.total }
  }

  /** Takes back a restore that ran, half ran or never ran. Gives the paths that have changed since, which it leaves. */
  async revert(restoreId: string): Promise<string[]> {
    return this.#hasStore ? this.#thread.remote.revert(restoreId) : []
  }

  async status(): Promise<FilesStatus> {
    const sizeOf = (suffix: string): number =>
      statSync(databaseIn(this.#options.dataFolder) + suffix, { throwIfNoEntry: false })?.size ?? 0
    let facts: Omit<FilesStatus, 'bytes'> = { full: false, limited: [] }
    try {
      if (this.#hasRecords) facts = await this.#thread.remote.status()
    } catch (error) {
      facts.problem = reasonOf(error)
    }
    return { ...facts, bytes: sizeOf('') + sizeOf('-wal') }
  }

  /** Drops what is too old, and the oldest of the rest while the store is near its cap. */
  async sweep(): Promise<void> {
    this.#sweptAt = Date.now()
    if (!this.#hasRecords) return
    const sessions = await this.#thread.remote.recordedSessions()
    await this.#thread.remote.sweep(new Map(sessions.map(id => [id, this.#options.conversationOf(id)])))
  }

  /** Drops every copy, those for undo included. */
  async clear(): Promise<void> {
    if (this.#hasStore) await this.#thread.remote.clear()
  }

  async close(): Promise<void> {
    this.#stops.forEach(stop => stop())
    await this.#thread.close()
  }

  get #isOff(): boolean {
    return this.#options.config.record === 'off'
  }

  get #hasRecords(): boolean {
    return !this.#isOff && (this.#thread.wasStarted || this.#hasStore)
  }

  get #hasStore(): boolean {
    return existsSync(databaseIn(this.#options.dataFolder))
  }

  #scopeOf(sessionId: string): Scope {
    return { sessionId, sessionIds: this.#options.sessionsOf(sessionId) }
  }

  #busyFolders(except: readonly string[]): string[] {
    return this.#options.hooks.runningTurns().flatMap(turn => (except.includes(turn.sessionId) ? [] : turn.folder))
  }

  #complain(error: unknown): void {
    const problem = `Files are not being recorded: ${reasonOf(error)}`
    if (problem !== this.#lastProblem) this.#options.report(problem)
    this.#lastProblem = problem
  }
}
