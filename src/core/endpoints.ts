// Everything that the browser can ask the host: each request's schema, and from it the types of both halves.
import { filePath, filePoint, shownFiles } from './files/requests.ts'
import type {
  FileDiff,
  FilePlan,
  FilesStatus,
  PastRestore,
  Restored,
  RestoreProgress,
  VersionFiles,
} from './files/types.ts'
import type { Exchange, EditPlan, EditReply, ArchivedSession, Arrival, Conversation, SwitchReply } from './replies.ts'
import type { Details, ExportedFile, Found, HiddenVersion, ListedMessage, RewritePlan, TurnFiles } from './replies.ts'
import { flag, id, index, listOf, object, oneOf, string, type Shape, type ValueOf } from './shape.ts'
import { MAX_QUERY_LENGTH } from './search.ts'
import { PREFERENCE_KEYS, type Status } from './status.ts'
import { EXPORT_KINDS } from './versions/export.ts'
import { MAX_NAME_LENGTH, REWRITE_KINDS } from './versions/version.ts'

const session = object({ sessionId: id })

/** Names a typed message by its place in the log, by its id, or by a reply in the turn that it opened. */
export type MessageRequest = { sessionId: string } & ({ seq: number } | { messageId: string } | { replyId: string })

const MESSAGE_NAMES = { seq: index, messageId: id, replyId: id }

function aboutMessage<Rest>({ properties, required }: Shape<Rest>): Shape<MessageRequest & Rest> {
  return {
    type: 'object',
    properties: { sessionId: id, ...MESSAGE_NAMES, ...Object(properties) },
    required: ['sessionId', required].flat(),
    additionalProperties: false,
    oneOf: Object.keys(MESSAGE_NAMES).map(name => ({ required: [name] })),
  }
}

const upload = object({
  type: oneOf(['image', 'file']),
  name: string({ maxLength: 1024 }),
  mediaType: string({ maxLength: 256 }),
  /** Base64. */
  data: string(),
})
export type Upload = ValueOf<typeof upload>

const editOptions = {
  /** Default: unchanged, which makes it a retry. */
  text: string(),
  /** Indexes among the message's attachments. Default: all. */
  keep: listOf(index),
  added: listOf(upload),
  /** Default: the model that the composer shows. */
  model: object({ provider: id, model: id }, { reasoningEffort: id }),
  /** Default: the "Archive original" setting. */
  archive: flag,
  /** First puts back the files that the replaced turns changed. Default: false. */
  restoreFiles: flag,
  timeZone: string({ pattern: '^[A-Za-z][A-Za-z0-9_+/-]{0,63}$' }),
}
export type EditOptions = { [Key in keyof typeof editOptions]?: ValueOf<(typeof editOptions)[Key]> }

const { text, archive, restoreFiles, timeZone } = editOptions
/** The text is the corrected reply, or a redo's guidance. */
const rewriteOptions = { text, archive, restoreFiles, timeZone }
export type RewriteOptions = Pick<EditOptions, keyof typeof rewriteOptions>

const kind = oneOf(REWRITE_KINDS)
/** A repeat of this id gets the first answer, and makes no second version. */
const requestId = id
/** What the user was told would happen. To do any more fails with `plan-changed`. */
const told = {
  /** The ids of the work that stops. */
  shown: listOf(id),
  /** With `restoreFiles`. Only the ticked ones are restored. */
  shownFiles,
}

/** A reply is not checked, so it has only a type. */
const reply = <Value>(): Shape<Value> => ({})

export const ENDPOINTS = {
  status: { request: object({}), reply: reply<Status>() },
  conversation: { request: session, reply: reply<Conversation>() },
  /** The sessions of the conversation that are working. */
  working: { request: session, reply: reply<string[]>() },
  exchange: { request: aboutMessage(object({})), reply: reply<Exchange>() },
  /** The session's typed messages, newest first. */
  messages: { request: object({ sessionId: id }, { limit: index }), reply: reply<ListedMessage[]>() },
  /** What sets each of the conversation's versions apart. */
  details: { request: session, reply: reply<Details>() },
  /** With a session, the messages that are versions in its conversation. Without, the sessions of all conversations. */
  search: {
    request: object({ query: string({ minLength: 1, maxLength: MAX_QUERY_LENGTH }) }, { sessionId: id }),
    reply: reply<Found>(),
  },
  export: { request: object({ sessionId: id, as: oneOf(EXPORT_KINDS) }), reply: reply<ExportedFile>() },
  /** Names or hides a version of a message. An empty name takes the name away. */
  label: {
    request: object({ sessionId: id, messageId: id }, { name: string({ maxLength: MAX_NAME_LENGTH }), hidden: flag }),
    reply: reply<null>(),
  },
  listHidden: { request: object({}), reply: reply<HiddenVersion[]>() },

  /** What an edit of the message would do. It changes nothing. */
  plan: { request: aboutMessage(object({})), reply: reply<EditPlan>() },
  /** Makes a version, which becomes the head. */
  edit: { request: aboutMessage(object({ requestId }, { ...editOptions, ...told })), reply: reply<EditReply>() },
  /** These two take the reply, the turn or the step that holds whichever event or message is named. */
  planRewrite: { request: aboutMessage(object({ kind })), reply: reply<RewritePlan>() },
  rewrite: {
    request: aboutMessage(object({ requestId, kind }, { ...rewriteOptions, ...told })),
    reply: reply<EditReply>(),
  },
  /** Makes a version the head, and gives it its row. `from` is the one on screen. */
  switch: { request: object({ sessionId: id, from: id }), reply: reply<SwitchReply>() },
  /** The tab no longer needs the version that it left, so the host need not wait any longer to archive that. */
  arrived: { request: session, reply: reply<Arrival>() },

  /** How the disk differs from a version, and the restore that has just been made. */
  files: { request: session, reply: reply<VersionFiles>() },
  /** By message id, for the turns of all of the conversation's versions. */
  changedFiles: { request: session, reply: reply<Record<string, TurnFiles>>() },
  filePlan: { request: object({ sessionId: id, point: filePoint }), reply: reply<FilePlan>() },
  /** From the point to the disk, or with `until: 'recorded'`, to how the recorded changes left the file. */
  fileDiff: {
    request: object({ sessionId: id, point: filePoint, path: filePath }, { until: oneOf(['now', 'recorded']) }),
    reply: reply<FileDiff>(),
  },
  /** `requestId` becomes the restore's id. Without `shownFiles`, it restores what the plan selects. */
  restoreFiles: {
    request: object({ requestId: id, sessionId: id, point: filePoint }, { shownFiles }),
    reply: reply<Restored>(),
  },
  restoreProgress: { request: session, reply: reply<RestoreProgress | null>() },
  /** With a session, also those restores of its conversation that can be undone. */
  recordedFiles: { request: object({}, { sessionId: id }), reply: reply<FilesStatus & { restores: PastRestore[] }>() },
  clearFiles: { request: object({}), reply: reply<null>() },

  /** Each goes to the first taker that asks. The reply has the ids that are this taker's, on a repeat too. */
  takeHandbacks: { request: object({ ids: listOf(id), taker: id }), reply: reply<string[]>() },
  /** The plugin's own first, newest first, then every other archived session. */
  listArchived: { request: object({}, { limit: index }), reply: reply<ArchivedSession[]>() },
  restore: { request: object({ sessionIds: listOf(id) }), reply: reply<null>() },
  /** Undoes a restore. The reply has the sessions that had to keep their row. */
  archive: { request: object({ sessionIds: listOf(id) }), reply: reply<string[]>() },
  /** Without a value, the switch follows the config again. */
  setPreference: { request: object({ key: oneOf(PREFERENCE_KEYS) }, { value: flag }), reply: reply<Status>() },
}

export type Method = keyof typeof ENDPOINTS
export type RequestOf<Name extends Method> = ValueOf<(typeof ENDPOINTS)[Name]['request']>
export type ReplyOf<Name extends Method> = ValueOf<(typeof ENDPOINTS)[Name]['reply']>
