// Everything that the host half needs from DSH. The rest of this folder provides it for each DSH line.
import type { Upload } from '../../core/endpoints.ts'
import type { Cut } from '../../core/log/cut.ts'
import type { Attachment, Log, Message, ModelChoice } from '../../core/log/log.ts'
import type { Waiting } from '../../core/log/queue.ts'
import type { AttachmentLimits } from '../../core/policy.ts'
import type { Change, ModelOption, Obstacle, Work } from '../../core/replies.ts'

export interface SessionLog {
  id: string
  events: Log
  subagent: boolean
  /** The workspace that it was started in. */
  folder: string | undefined
}

export interface SessionSummary {
  id: string
  promptedAt: number
}

/** What the composer shows, beyond what the log holds. */
export interface ComposerSettings {
  model: ModelChoice
  planMode: boolean
  models: ModelOption[]
}

export interface BranchPlan {
  source: SessionLog
  cut: Cut
  model: ModelChoice
  planMode: boolean
  /** Called as early as the branch's id is known, so that a crash can be recovered from. If it throws, so does `branch`. */
  announce(sessionId: string): void
}

/** An idle session with the source's history up to the cut, its settings, and the cut's messages put back. */
export interface Branch {
  id: string
  inspect(): Promise<{ log: Log; inbox: Message[] }>
  /**
   * Resolves once the message is in the inbox on disk. DSH may compact before it goes on; `begun` resolves when the
   * message is in the transcript, or the turn has ended without it.
   */
  send(message: Message): Promise<{ begun: Promise<unknown> }>
}

export interface Host {
  /** The DSH line in use, and what it lacks. Editing needs `missing` to be empty; restoring does not. */
  contract(): { line: string; missing: string[] }
  /** The plugin's own folder in DSH's home. It may not exist yet. */
  dataFolder(): string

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
  /** Rejects if DSH would fail a turn over the sessions that a text mentions. */
  checkMentions(text: string): Promise<void>
  limits(): AttachmentLimits
  saveUpload(upload: Upload): Promise<Attachment>
  branch(plan: BranchPlan): Promise<Branch>
  rename(sessionId: string, title: string): Promise<unknown>

  /** Its turn or queue, its jobs and its working sub-agents. A session that is not loaded has none. */
  workOf(sessionId: string): Work[]
  /** The typed messages that have not reached the transcript yet. Wakes nothing. */
  queueOf(sessionId: string): Promise<Waiting[]>
  /** Ends what `workOf` lists, and never a schedule. False if that timed out. */
  stop(sessionId: string, onDiscard: (queued: Message[]) => void): Promise<boolean>

  archivedIds(): readonly string[]
  /** What archiving would hide or destroy, given the version that stays. */
  archiveObstacle(sessionId: string, stays?: string): Promise<Obstacle | undefined>
  archive(sessionId: string): Promise<void>
  unarchive(sessionId: string): Promise<void>
  /** Pins a session if any of the others is pinned. */
  carryPin(from: readonly string[], to: string): Promise<void>

  /** The records of a storage domain's tables, unchecked. It writes nothing, and a missing domain is empty. */
  readStorage(domain: string, tables: readonly string[]): Promise<Map<string, unknown>[]>
  tellTabs(change: Change): void

  // Registrations, which end with the plugin.
  /** Called once sessions can be read. */
  onReady(listener: () => void): void
  /** Called when a session, or one of its sub-agents, starts a turn. */
  onWake(listener: (sessionId: string) => void): void
  /** Called when a session, or one of its sub-agents, has no more turns to run. */
  onIdle(listener: (sessionId: string) => void): void
  onArchiveChange(listener: () => void): void
  serve(methods: readonly string[], handle: (method: string, payload: unknown) => Promise<unknown>): void
}
