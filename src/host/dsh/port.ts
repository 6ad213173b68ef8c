// Everything that the host half needs from DSH. The rest of this folder provides it for each DSH line.
import type { Cut } from '../../core/log/cut.ts'
import type { Attachment, Log, Message, ModelChoice } from '../../core/log/log.ts'
import type { AttachmentLimits } from '../../core/policy.ts'
import type { ModelOption, Obstacle, Upload } from '../../core/protocol.ts'

export interface SessionLog {
  id: string
  events: Log
  subagent: boolean
}

export interface SessionSummary {
  id: string
  promptedAt: number
}

/** What the composer shows, beyond what the log holds. */
export interface ComposerSettings {
  model: ModelChoice
  plan: boolean
  models: ModelOption[]
}

export interface BranchPlan {
  source: SessionLog
  cut: Cut
  model: ModelChoice
  plan: boolean
  /** Awaited as early as the branch's id is known, so that a crash leaves no branch that nothing knows of. */
  announce(sessionId: string): Promise<void>
}

/** An idle session with the source's history up to the cut, its settings, and the cut's messages put back. */
export interface Branch {
  id: string
  inspect(): Promise<{ log: Log; inbox: Message[] }>
  /** Resolves once the message is in the log on disk. */
  send(message: Message): Promise<void>
}

export interface Waiting extends Message {
  /** A turn has taken it out of the inbox. It is lost if that turn has been cancelled. */
  taken?: true
}

export interface Table {
  entries(): Iterable<[string, unknown]>
  put(key: string, value: unknown): Promise<void>
  delete(key: string): Promise<unknown>
}

export interface StorageDomain {
  table(name: string): Table
  close(): Promise<void>
}

export interface Host {
  /** The DSH line in use, and what it lacks. Editing needs `missing` to be empty; restoring does not. */
  contract(): { line: string; missing: string[] }

  /** Wakes nothing. Undefined if there is no such session. */
  readLog(sessionId: string): Promise<SessionLog | undefined>
  /** Reads no log. */
  listSessions(): Promise<SessionSummary[]>
  /** Loads a cold session, and starts no turn. */
  composerSettings(sessionId: string): Promise<ComposerSettings>
  /** Rejects if the model or its effort is not available. */
  takesImages(model: ModelChoice): Promise<boolean>
  /** Whether a model that takes no images is given a placeholder for each one in the history. */
  omitsHistoryImages(): boolean
  limits(): AttachmentLimits
  saveUploads(uploads: readonly Upload[]): Promise<Attachment[]>
  branch(plan: BranchPlan): Promise<Branch>

  /** Whether it has a turn, a queue, a job or a working sub-agent. */
  isWorking(sessionId: string): boolean
  /** The typed messages that have not reached the transcript yet. Wakes nothing. */
  queueOf(sessionId: string): Promise<Waiting[]>
  /** Ends what `isWorking` counts, and never a schedule. False if that timed out. */
  stop(sessionId: string, onDiscard: (queued: Message[]) => void): Promise<boolean>

  archivedIds(): readonly string[]
  /** What archiving would hide or destroy, given the version that stays. */
  archiveObstacle(sessionId: string, stays?: string): Promise<Obstacle | undefined>
  archive(sessionId: string): Promise<void>
  unarchive(sessionId: string): Promise<void>
  /** Pins a session if any of the others is pinned. */
  carryPin(from: readonly string[], to: string): Promise<void>
  /** Gives a session the title that the user gave another, unless its own is newer. */
  carryTitle(from: SessionLog, to: SessionLog): Promise<void>

  /** Records are not validated, so that a damaged one cannot fail the whole domain. */
  openStorage(name: string, tables: readonly string[]): Promise<StorageDomain>

  // Registrations, which end with the plugin.
  /** Called once sessions can be read. */
  onReady(listener: () => void): void
  /** Called when a session, or one of its sub-agents, starts a turn. */
  onWake(listener: (sessionId: string) => void): void
  onArchiveChange(listener: () => void): void
  serve(methods: readonly string[], handle: (method: string, payload: unknown) => Promise<unknown>): void
}
