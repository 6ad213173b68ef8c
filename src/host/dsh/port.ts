// Everything that the host half needs from DSH. The rest of this folder provides it for each DSH line.
import type { Upload } from '../../core/endpoints.ts'
import type { Boundary } from '../../core/log/cut.ts'
import type { Attachment, Log, Message, ModelChoice } from '../../core/log/log.ts'
import type { Waiting } from '../../core/log/queue.ts'
import type { AttachmentLimits } from '../../core/policy.ts'
import type { HostChange, ModelOption, Obstacle, Work } from '../../core/replies.ts'
import type { MissingFeature } from '../../core/status.ts'
import type { ToolHooks } from './tool-port.ts'

export type * from './tool-port.ts'

export interface SessionLog {
  id: string
  events: Log
  /** How many of the events it was made with, from another session. */
  inherited: number
  subagent: boolean
  /** The folder that it was started in, which may be on another machine. */
  folder: string | undefined
}

/** What the composer shows, beyond what the log holds. */
export interface ComposerSettings {
  model: ModelChoice
  planMode: boolean
  models: ModelOption[]
}

export interface BranchPlan {
  source: SessionLog
  /** A log to take in the place of the source's. Such a branch is sent nothing. */
  rewritten?: Log
  cut: Boundary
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
   * message is in the transcript, or the turn has ended without it. A branch that has no title yet is given one.
   * Messages before the last go with it, in its turn. With none, it resolves once the branch is on disk.
   */
  send(messages: readonly Message[]): Promise<{ begun: Promise<unknown> }>
}

/** A background job, running or ended, or a working sub-agent: something that reports to one session. */
export interface Holding {
  /** As in `Work`. */
  id: string
  kind: 'job' | 'subagent'
  /** When it was started, or last given a task. */
  since: number
  isRunning: boolean
  canMove: boolean
}

/** What DSH keeps for a session beside its log. */
export interface Belongings {
  /** A session that is not loaded has none. */
  holdingsOf(sessionId: string): Holding[]
  /** From now on it answers, under the same id, and reports to another session. That one must be loaded. */
  handOver(holding: Holding, to: string): void
  /** Whether a version can address the sub-agents that its history started. */
  sharesSubagents(): boolean
  /** A message of the plugin's for the model. The chat shows `summary`, and unfolds it to the text. */
  notice(text: string, summary: string): Message
  hasTerminal(sessionId: string): boolean
  /** Whether a reminder is still to arrive in this session. */
  hasSchedule(sessionId: string): Promise<boolean>
  /** Lets a loaded session's unfinished goal go on, or pauses it. */
  setGoalGoing(sessionId: string, goesOn: boolean): void
  /** The files that were read for this history's replies need no second read in that session, unless they have changed. */
  restoreReads(session: SessionLog): void
  /** Copies the ratings of the replies that both sessions hold, unless DSH would upload anything for that. */
  copyRatings(from: string, to: string): Promise<void>

  /** The sessions in memory, the one loaded last at the end. */
  loadedIds(): string[]
  /** Starts no turn. */
  load(sessionId: string): Promise<unknown>
  /** Does nothing where that would end or lose anything, or where DSH has no safe way. Pages notice nothing. */
  unload(sessionId: string): Promise<void>

  // Registrations, which end with the plugin.
  /**
   * Called before a turn's first step, with the messages that are about to join the history or wait to. The text that
   * it gives goes to the model as our note, before the prompt. If the turn is stopped meanwhile, the prompt is queued again.
   */
  onTurn(listener: (sessionId: string, arriving: Message[]) => Promise<string | undefined>): void
  /** Says whose sub-agents a session may address, if its history started them. */
  shareSubagentsAmong(relativesOf: (sessionId: string) => string[]): void
}

export interface Host extends Belongings {
  /** The DSH line in use, and what it lacks. Editing needs `missing` to be empty; restoring does not. */
  contract(): { line: string; missing: string[]; gaps: MissingFeature[] }
  /** The plugin's own folder in DSH's home. It may not exist yet. */
  dataFolder(): string
  /** The path of the running profile's own patch file, or its bare name if DSH does not tell. */
  patchFile(): string
  homeFolder(): string
  tools: ToolHooks

  /** Wakes nothing. Undefined if there is no such session. */
  readLog(sessionId: string): Promise<SessionLog | undefined>
  /** The folder on the host's own disk under which the sidebar lists a session. None for one that works elsewhere. */
  workspaceOf(sessionId: string): string | undefined
  /** When each was last prompted, as DSH's sidebar has it. One that does not exist is left out. */
  promptedAt(sessionIds: readonly string[]): Promise<Map<string, number>>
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

  /** A session that is not loaded has none. One whose goal goes on has a turn between its rounds too. */
  workOf(sessionId: string): Work[]
  /** The typed messages that have not reached the transcript yet. Wakes nothing. */
  queueOf(sessionId: string): Promise<Waiting[]>
  /**
   * Ends what `workOf` lists, but for commands and the ids in `spare`, and never a schedule. False if that timed out.
   * If `onDiscard` throws, so does this, and those messages stay.
   */
  stop(sessionId: string, onDiscard: (queued: Message[]) => void, spare?: readonly string[]): Promise<boolean>

  archivedIds(): readonly string[]
  /** What archiving would hide or destroy, given the version that stays. */
  archiveObstacle(sessionId: string, stays?: string): Promise<Obstacle | undefined>
  archive(sessionId: string): Promise<void>
  unarchive(sessionId: string): Promise<void>
  /** Pins a session if any of the others is pinned. */
  carryPin(from: readonly string[], to: string): Promise<void>

  /** The records of a storage domain's tables, unchecked. It writes nothing, and a missing domain is empty. */
  readStorage(domain: string, tables: readonly string[]): Promise<Map<string, unknown>[]>
  tellTabs(change: HostChange): void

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
