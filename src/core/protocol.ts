// What the browser asks the host, and what the host answers.
import type { Config } from './config.ts'
import type { Edit } from './lineage.ts'
import type { Attachment, Block, ModelChoice } from './log/log.ts'
import type { AttachmentLimits } from './policy.ts'

export const PREFERENCE_KEYS = ['archiveOriginal', 'stopActivity'] as const

export type PreferenceKey = (typeof PREFERENCE_KEYS)[number]

export interface Status {
  /** Absent while the config is invalid. */
  config?: Config
  configProblems: string[]
  /** The switches that were set in Settings. They win over the config. */
  overrides: Partial<Record<PreferenceKey, boolean>>
  /** The DSH line whose adapter is in use. */
  line: string
  /** What the plugin needs and this DSH lacks. */
  missing: string[]
  /** Why versions cannot be saved. */
  storageProblems: string[]
  /** Stored records that could not be read, and were left as they are. */
  skippedRecords: number
  limits: AttachmentLimits
}

/** Off while the config is invalid, since a guess could hide or stop work. */
export const preference = (status: Status, key: PreferenceKey): boolean =>
  status.config !== undefined && (status.overrides[key] ?? status.config[key])

/** Whether an edit first stops the versions that work. `archive` is the editor's switch, if it was set. */
export const stopsWork = (status: Status, archive?: boolean): boolean =>
  (archive ?? preference(status, 'archiveOriginal')) && preference(status, 'stopActivity')

export const whyEditingIsOff = (status: Status): string[] => [
  ...status.configProblems,
  ...status.missing.map(what => `DSH lacks ${what}`),
  ...status.storageProblems,
]

export interface SessionRequest {
  sessionId: string
}

/** Names a typed message by its place in the log, by its id, or by a reply in the turn that it opened. */
export type MessageRequest = SessionRequest & ({ seq: number } | { messageId: string } | { replyId: string })

export interface Upload {
  type: Attachment['type']
  name: string
  mediaType: string
  /** Base64. */
  data: string
}

export interface EditOptions {
  /** Default: unchanged, which makes it a retry. */
  text?: string
  /** Indexes among the message's attachments. Default: all. */
  keep?: number[]
  added?: Upload[]
  /** Default: the model that the composer shows. */
  model?: ModelChoice
  /** Default: the "Archive original" setting. */
  archive?: boolean
  timeZone?: string
}

export type EditRequest = MessageRequest &
  EditOptions & {
    /** A repeat of this id gets the first answer, and edits nothing. */
    requestId: string
  }

export interface EditReply {
  /** The new version. */
  sessionId: string
  messageId: string
}

/** Queued messages that an edit discarded, stored until a composer has them. */
export interface Handback {
  id: string
  messages: { session: string; content: Block[] }[]
}

export interface Conversation {
  status: Status
  edits: Edit[]
  handbacks: Handback[]
  /** The session asked about while it has a row, or where the conversation went on if the plugin has just archived it. */
  destination?: string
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
export interface Preview extends TypedMessage {
  status: Status
  model: ModelChoice
  models: ModelOption[]
  /** Whether any version of the conversation is working. */
  working: boolean
  plan: boolean
  /** Whether the turns that the edit replaces ran tools. */
  ranTools: boolean
}

/** A prompt and what the model answered in the rest of that turn. */
export interface Exchange {
  prompt: string
  attachments: string[]
  reply: string
  toolCalls: number
}

export type Obstacle = 'working' | 'worktree' | 'refused'

export interface ArrivalRequest extends SessionRequest {
  from: string
  /** Default: the "Archive original" setting. */
  archive?: boolean
}

export interface Arrival {
  /** Versions that keep their sidebar row against the setting, and why. */
  stillVisible: { sessionId: string; obstacle: Obstacle }[]
  widerPermissions: boolean
}

export interface ArchivedOriginal {
  sessionId: string
  /** The same for all versions of one conversation. */
  conversation: string
  /** The message that sets this version apart. Empty if its record could not be read. */
  prompt: string
  time: number
}

export interface Endpoints {
  status(request: object): Status
  /** The code of the Versions tab and Settings, which the browser loads on first use. */
  panels(request: object): string
  conversation(request: SessionRequest): Conversation
  working(request: SessionRequest): string[]
  preview(request: MessageRequest): Preview
  exchange(request: MessageRequest): Exchange
  edit(request: EditRequest): EditReply
  /** Unarchives a version, so that the browser can open it. */
  reveal(request: SessionRequest): null
  /** The browser has opened a version, so the others can be archived. */
  arrive(request: ArrivalRequest): Arrival
  takeHandback(request: { id: string }): null
  /** Newest first. */
  listArchived(request: { limit?: number }): ArchivedOriginal[]
  restore(request: { sessionIds: string[] }): null
  /** Without a value, the switch follows the config again. */
  setPreference(request: { key: PreferenceKey; value?: boolean }): Status
}

export type Method = keyof Endpoints
export type RequestOf<Name extends Method> = Parameters<Endpoints[Name]>[0]
export type ReplyOf<Name extends Method> = ReturnType<Endpoints[Name]>
