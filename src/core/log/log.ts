// The part of a DSH session log that the plugin reads. Events of other types occur, and are passed over.
import { continuesTurn } from './rewrite/marks.ts'

export interface AttachmentRef {
  attachmentId: string
  bytes: number
  name?: string
  mediaType?: string
}

export interface Attachment {
  type: 'image' | 'file'
  attachment: AttachmentRef
}

export type Block =
  | Attachment
  | { type: 'text'; text: string }
  | { type: 'reasoning'; text: string }
  | { type: 'tool-result'; content: Block[] }

export interface Message {
  id: string
  role: string
  content: Block[]
  source: {
    kind: string
    rpcId?: string
    clientTimeZone?: string
    /** The tool call that it answers. */
    callId?: string
    /** The plugin, or the sub-agent, that it comes from. */
    plugin?: string
    senderSessionId?: string
    /** What kind of context it is, and for a notice, the line that the chat shows of it. */
    form?: string
    summary?: string
    /** What the provider needs to take a reply back as its own. */
    replayState?: unknown
  }
}

export interface ModelChoice {
  provider: string
  model: string
  reasoningEffort?: string
}

/** A piece of a streamed reply. */
export interface Chunk {
  type: string
  index?: number
  id?: string
  name?: string
  text?: string
  argumentsDelta?: string
}

/** Cached input is not part of `inputTokens`. */
type Usage = Partial<Record<'inputTokens' | 'outputTokens' | 'cacheReadTokens' | 'cacheWriteTokens', number>>

export interface SeqRange {
  start: number
  end: number
}

interface Shadowing {
  shadowedRange: SeqRange
  shadowedSeqs: number[]
}

/** A tool call that a program made in code mode. */
interface Dispatch {
  subCallId?: string
  name: string
  arguments: unknown
  content: Block[]
}

interface EventData {
  'agent-preset/selected': { agentPreset: string }
  'agent/inbox/spliced': {
    target: 'next-step' | 'next-turn'
    start: number
    removedCount?: number
    inserted: Message[]
    /** Absent when a turn took the messages. */
    outcome?: 'canceled'
  }
  'approval/policy': { policy: string }
  'assistant/chunk': { turn: number; step: number; chunk: Chunk }
  /** DSH 0.2 keeps the reply's chunks in `stream`. */
  'assistant/message': { message: Message; usage?: Usage; interrupted?: true; stream?: unknown[] }
  'command/done': { commandId: string; kind: string; text?: string; sourceEventSeq?: number }
  'command/run': { commandId: string; name: string }
  'compaction/end': { compactionId: string }
  'compaction/prune': Shadowing
  'compaction/start': { compactionId: string }
  'compaction/summary': Shadowing & { compactionId: string; sourceCommandId?: string }
  'developer/message': { message: Message; headerSeq?: number }
  /** With no goal, it was cleared. */
  'goal/change': { goal?: { id: string; objective: string; phase: string } }
  'image/offload': { targets: { seq: number }[] }
  'job/registered': { jobId: string; toolCall?: { callId: string } }
  'permission/preset': { preset: string }
  'plan/mode': { active: boolean }
  'request/header': { header: { config: ModelChoice; adapterDefaults?: object } }
  'sandbox/mode': { mode: string }
  'schedule/change':
    { operation: 'create'; schedule: { id: string; kind: string } } | { operation: 'delete' | 'dispatch'; id: string }
  'session-log-deepseek/delivery-accepted': { throughSeq: number }
  'session/title': { title: string; messageSeqs: number[]; source?: { kind: string } }
  'session/title-llm-request': { messageSeqs: number[] }
  'step/end': object
  'step/start': { turn: number; step: number }
  'subagent/catalog': { childId: string }
  'subagent/descriptor': { label?: string }
  'system/message': { message: Message }
  'team/mode': { enabled: boolean }
  'tool/call': { callId: string; name: string; arguments: string }
  'tool/code-dispatch': Dispatch
  'tool/ptc-dispatch': Dispatch
  'tool/result': { message: Message }
  'turn/end': { turn: number; reason: { kind: string; error?: { message: string } } }
  'turn/start': { turn: number }
  'user/message': Message
}

export type EventType = keyof EventData

export type LogEvent<Type extends EventType = EventType> = {
  [Key in Type]: {
    type: Key
    seq: number
    time: number
    data: EventData[Key]
    /** Compaction's summary is a message that replaces earlier ones, and lists them in `sourceEventSeqs`. */
    surfaceOp?: 'append' | SeqRange
    sourceEventSeqs?: number[]
    /** Lets DSH load an event whose type it does not know. */
    ignorable?: true
  }
}[Type]

/** A whole log: an event's `seq` is its index. */
export type Log = readonly LogEvent[]

const skimmed = new WeakMap<Log, { length: number; events: Log }>()

/**
 * The events from `start` up to `end`, without DSH 0.1's stream chunks. Those are 97% of a log, and an edit asks a
 * dozen questions of it, so they are passed over only once.
 */
export function skim(log: Log, start: number = 0, end: number = Infinity): Log {
  let known = skimmed.get(log)
  if (known?.length !== log.length) {
    known = { length: log.length, events: log.filter(event => event.type !== 'assistant/chunk') }
    skimmed.set(log, known)
  }
  return start === 0 && end === Infinity ? known.events : known.events.filter(({ seq }) => seq >= start && seq < end)
}

/** The newest event of a type that comes before `end`. */
export function lastOf<Type extends EventType>(
  log: Log,
  type: Type,
  end: number = Infinity,
): LogEvent<Type> | undefined {
  const events: readonly (LogEvent | LogEvent<Type>)[] = skim(log)
  return events.findLast((event): event is LogEvent<Type> => event.type === type && event.seq < end)
}

/** The newest event of a type, if a log cut to `length` lacks it. */
export function setAfter<Type extends EventType>(log: Log, type: Type, length: number): LogEvent<Type> | undefined {
  const newest = lastOf(log, type)
  return newest && newest.seq >= length ? newest : undefined
}

/** Whether its message takes the place of earlier ones, as compaction's summary does. */
export const replacesEarlier = (event: LogEvent): boolean => typeof event.surfaceOp === 'object'

/** Whether a person typed this message, as opposed to context that DSH or a plugin added. */
export const isTyped = (event: LogEvent): event is LogEvent<'user/message'> =>
  event.type === 'user/message' && event.data.source.kind === 'user' && !replacesEarlier(event)

/** Whether it opens a turn that only goes on with the one before. */
export const isContinuation = (event: LogEvent): boolean =>
  event.type === 'user/message' && continuesTurn(event.data.source)

export const typedMessages = (log: Log, end?: number): Message[] =>
  skim(log, 0, end)
    .filter(isTyped)
    .map(event => event.data)

export function messageOf(event: LogEvent): Message | undefined {
  switch (event.type) {
    case 'user/message':
      return event.data
    case 'assistant/message':
    case 'tool/result':
    case 'system/message':
    case 'developer/message':
      return event.data.message
    default:
      return undefined
  }
}

/** Whether the session's model is known from here on. */
export const namesModel = (event: LogEvent): boolean => event.type === 'request/header' || endsStep(event)

/** What a sub-agent was called when it was started, from its own log. */
export const labelOf = (log: Log): string => lastOf(log, 'subagent/descriptor')?.data.label ?? ''

export const endsStep = (event: LogEvent): boolean => event.type === 'step/end'

export const isAboutWorktree = ({ type }: LogEvent): boolean => type.includes('worktree/')

/** The sub-agent that an event lists as a child of its session. */
export const childListedBy = (event: LogEvent): string | undefined =>
  event.type === 'subagent/catalog' ? event.data.childId : undefined

/** Typed or not: context that DSH or a plugin adds is in the user's role too. */
export const userMessagesIn = (events: Log): Message[] =>
  events.flatMap(event => (event.type === 'user/message' ? event.data : []))

export const lastRepliedAt = (log: Log): number | undefined => lastOf(log, 'assistant/message')?.time

export const repliesIn = (events: Log): Message[] =>
  events.flatMap(event => (event.type === 'assistant/message' ? event.data.message : []))

export const hasMessage = (log: Log, id: string): boolean =>
  skim(log).some(event => event.type === 'user/message' && event.data.id === id)

/** The message as it entered the inbox, before DSH rewrote its session mentions. Added context never entered it. */
export function asSent(log: Log, logged: LogEvent<'user/message'>): Message | undefined {
  return everQueued(skim(log, 0, logged.seq)).findLast(message => message.id === logged.data.id)
}

export const everQueued = (events: Log): Message[] =>
  events.filter(event => event.type === 'agent/inbox/spliced').flatMap(event => event.data.inserted)

export const isTurnBoundary = ({ type }: LogEvent): boolean => type === 'turn/end' || type === 'turn/start'

/** The events from a message to the end of its turn, or to the end of the log while the turn runs. */
export function restOfTurn(log: Log, seq: number): Log {
  // DSH 0.1 writes no end for a turn that was stopped before its first token.
  return skim(log, seq, skim(log, seq).find(isTurnBoundary)?.seq)
}

/** The model that answered a message. A request's header is logged only when it changes. */
export function modelAt(log: Log, seq: number): string {
  const turn = restOfTurn(log, seq)
  const answer = turn.find(event => event.type === 'assistant/message') ?? turn.at(-1)
  return lastOf(log, 'request/header', (answer?.seq ?? seq) + 1)?.data.header.config.model ?? ''
}

/** The first typed message of the turn that holds a reply. A turn that a job or a goal began has none. */
export function promptOfReply(log: Log, replyId: string): LogEvent<'user/message'> | undefined {
  const reply = skim(log).findLast(event => event.type === 'assistant/message' && event.data.message.id === replyId)
  return reply && promptOfTurn(log, reply.seq)
}

function promptOfTurn(log: Log, end: number): LogEvent<'user/message'> | undefined {
  const start = lastOf(log, 'turn/start', end)?.seq ?? end
  const turn = skim(log, start, end)
  const continues = turn.some(isContinuation)
  return turn.find(isTyped) ?? (continues ? promptOfTurn(log, start) : undefined)
}

/** The messages that a model would be sent: all but those that compaction replaced. */
export function modelHistory(log: Log): Message[] {
  const history = new Map<number, Message>()
  for (const event of log) {
    if (replacesEarlier(event)) event.sourceEventSeqs?.forEach(seq => history.delete(seq))
    const message = messageOf(event)
    if (message) history.set(event.seq, message)
  }
  return [...history.values()]
}
