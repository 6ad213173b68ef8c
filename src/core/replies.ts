// What the host tells the browser.
import type { FilePlan } from './files/types.ts'
import type { Attachment, Block, ModelChoice } from './log/log.ts'
import type { Answer, Outcome } from './log/prompts.ts'
import type { Snippet } from './snippet.ts'
import type { Status } from './status.ts'
import type { Label, Version } from './versions/version.ts'

/** Sent to every tab, unasked. With no conversation, it is the status that has changed. */
export interface HostChange {
  conversation?: string
}

/** A typed message that did not run, such as a queued one that an edit discarded. It is stored until a tab takes it. */
export interface Handback {
  id: string
  /** The session that can read its attachments. */
  session: string
  content: Block[]
}

export interface Conversation {
  /** Its first session. */
  id: string
  /** Grows with each change to the conversation, so that a slow reply can be told from a newer one. */
  revision: number
  status: Status
  /** The version that the conversation is at. */
  head: string
  versions: Version[]
  /** By message id. */
  labels: Record<string, Label>
  handbacks: Handback[]
  /** Versions that still have a row, and lose it as soon as they can. */
  leaving: string[]
  /** The session asked about while it has a row, or else the head if it was the plugin that archived it. */
  destination?: string
}

/** Something that a session is doing. Its id is the same for as long as that goes on. */
export interface Work {
  id: string
  /** A queue counts as a turn. A command is any but `/compact`, and cannot be stopped. */
  kind: 'turn' | 'job' | 'subagent' | 'goal' | 'compaction' | 'command'
  /** A job's command line, a goal's objective, or what a sub-agent is called. Empty if it has none. */
  name: string
}

/** Something that the kept turns set up, and that DSH gives no way to pass on. */
export interface LeftBehind {
  kind: 'subagent' | 'terminal' | 'schedule'
  name: string
}

export interface ModelOption {
  provider: string
  providerName: string
  model: string
  name: string
  efforts: { id: string; name: string }[]
  defaultEffort?: string
}

export interface TypedMessage {
  id: string
  seq: number
  /** As it was typed, which differs from the bubble for a session mention. */
  text: string
  attachments: Attachment[]
}

/** What the editor needs to know beyond what the transcript shows. */
export interface EditPlan extends TypedMessage {
  status: Status
  model: ModelChoice
  models: ModelOption[]
  /** How many turns the new version leaves out, with that of the message. */
  turns: number
  /** What the conversation's versions are doing, and the new one does not take over. It stops if `stopsWork` says so. */
  work: Work[]
  leftBehind: LeftBehind[]
  /** The objective of a goal that goes on in the new version. */
  goal?: string
  /** The size of the request, if undoing a compaction makes it much larger. */
  tokensResent?: number
  planMode: boolean
  /** Whether the turns that the edit replaces ran a tool that may change files. */
  ranTools: boolean
  /** What has changed since the message. */
  files: FilePlan
}

/** What any new version does to the world beside the transcript. */
export type Effects = Pick<EditPlan, 'status' | 'work' | 'leftBehind' | 'goal' | 'planMode' | 'ranTools' | 'files'>

export interface RewritePlan extends Effects {
  /** Of the event that was named. */
  seq: number
  /** For a redo: the steps of its turn that it replaces, the turns after that, and whether it begins with a question. */
  redo?: { steps: number; laterTurns: number; asksAgain: boolean }
  /** If the version loses a compaction: the size of a request there, and here. */
  lostSummary?: { tokens: number; tokensNow: number }
}

export interface EditReply {
  /** The new version. */
  sessionId: string
  /** The typed message in it that has the arrows. */
  messageId: string
}

/** How the version differs from the one left, in ways that matter to what the user sends next. */
export interface SwitchReply {
  widerPermissions: boolean
  planModeOff: boolean
}

export type Obstacle = 'working' | 'worktree' | 'refused'

export interface Arrival {
  /** Versions that keep their sidebar row against the setting, and why. */
  stillVisible: { sessionId: string; obstacle: Obstacle }[]
}

/** A prompt and what the model answered in the rest of that turn. */
export interface Exchange extends Answer {
  prompt: string
  attachments: string[]
}

export interface ListedMessage {
  id: string
  /** Its place among the typed messages, from 1. */
  number: number
  time: number
  text: string
  attachments: string[]
}

/** What one turn changed on disk. */
export interface TurnFiles {
  /** At most the first few. `count` is of all. */
  paths: string[]
  count: number
}

export interface VersionDetails {
  outcome: Outcome
  /** Against the message that it replaced, or for an original, against an edit of it. Empty if the text is the same. */
  changes?: Snippet
}

/** An answer that is incomplete until `unread` is zero. Asking again reads on. */
export interface CatchingUp {
  unread: number
}

export interface Details extends CatchingUp {
  byMessage: Record<string, VersionDetails>
}

export interface Found extends CatchingUp {
  ids: string[]
  /** By id, for the newest. */
  snippets: Record<string, Snippet>
}

export interface HiddenVersion {
  /** Its conversation's head. */
  sessionId: string
  messageId: string
  name: string
  excerpt: string
  time: number
}

export interface ExportedFile {
  name: string
  content: string
}

export interface ArchivedOriginal {
  sessionId: string
  /** The same for all versions of one conversation. */
  conversation: string
  /** The message that sets this version apart. Empty if there is no record of one. */
  prompt: string
  time: number
}

export interface ArchivedSession extends ArchivedOriginal {
  /** False if the plugin knows nothing of it: the user archived it, or the store was lost. */
  isOurs: boolean
  /** Its conversation's head, which has the latest title. */
  head: string
}
