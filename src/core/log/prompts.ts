// A log as the messages that the user typed, each with what came of it.
import { attachmentNames, textOf } from './content.ts'
import { isContinuation, isTurnBoundary, isTyped, repliesIn, restOfTurn, skim, type Log, type LogEvent } from './log.ts'
import { callsIn } from './tools.ts'

/** `cut-off`: the reply reached the model's limit. `ended`: for a reason that only a newer DSH knows. */
export type Outcome = 'running' | 'completed' | 'stopped' | 'failed' | 'cut-off' | 'ended'

const OUTCOMES: Record<string, Outcome> = {
  completed: 'completed',
  aborted: 'stopped',
  interrupted: 'stopped',
  error: 'failed',
  blocked: 'failed',
  'max-tokens': 'cut-off',
}

/** By the first turn boundary after a message. DSH 0.1 writes no end for a turn that was stopped very early. */
function outcomeAt(boundary: LogEvent | undefined, isRunning: boolean): Outcome {
  if (boundary?.type === 'turn/end') return OUTCOMES[boundary.data.reason.kind] ?? 'ended'
  return !boundary && isRunning ? 'running' : 'stopped'
}

const paragraphs = (texts: string[]): string => texts.filter(Boolean).join('\n\n')

export const replyText = (events: Log): string => paragraphs(repliesIn(events).map(({ content }) => textOf(content)))

export interface Prompt {
  id: string
  time: number
  text: string
  attachments: string[]
  model: string
  /** Of the turn that it is in. */
  outcome: Outcome
  /** What follows it, up to the next typed message. */
  events: LogEvent[]
}

/** In one pass, since a conversation can have thousands. `isRunning` is whether the session has a turn under way. */
export function promptsIn(log: Log, isRunning: boolean): Prompt[] {
  const prompts: Prompt[] = []
  let inTurn: Prompt[] = []
  let awaitingReply: Prompt[] = []
  let model = ''
  for (const event of skim(log)) {
    if (isTyped(event)) {
      const { id, content } = event.data
      const [text, attachments, outcome] = [textOf(content), attachmentNames(content), outcomeAt(undefined, isRunning)]
      const prompt = { id, time: event.time, text, attachments, model, outcome, events: [] }
      for (const list of [prompts, inTurn, awaitingReply]) list.push(prompt)
      continue
    }
    prompts.at(-1)?.events.push(event)
    if (isContinuation(event)) {
      inTurn = prompts.slice(-1)
      for (const prompt of inTurn) prompt.outcome = outcomeAt(undefined, isRunning)
    }
    if (event.type === 'request/header') {
      model = event.data.header.config.model
      for (const prompt of awaitingReply) prompt.model = model
    }
    if (event.type === 'assistant/message' || isTurnBoundary(event)) awaitingReply = []
    if (isTurnBoundary(event)) {
      for (const prompt of inTurn) prompt.outcome = outcomeAt(event, isRunning)
      inTurn = []
    }
  }
  return prompts
}

/** What the model did in the rest of a message's turn. */
export interface Answer {
  reply: string
  toolCalls: number
  /** Over all of its requests, cached input included. Absent if the model reported none. */
  tokens?: { input: number; output: number }
  durationMs: number
  outcome: Outcome
  /** Why it failed. */
  error?: string
}

/** `now` is given while the session has a turn under way. */
export function answerTo(log: Log, seq: number, now: number | undefined): Answer {
  const events = restOfTurn(log, seq)
  const boundary = skim(log, seq).find(isTurnBoundary)
  const end = boundary?.type === 'turn/end' ? boundary : undefined
  const outcome = outcomeAt(boundary, now !== undefined)
  const isLive = outcome === 'running'
  const until = (isLive ? now : (end ?? events.at(-1))?.time) ?? 0
  return {
    reply: paragraphs([replyText(events), isLive ? streamedSince(log, events) : '']),
    toolCalls: callsIn(events).length,
    tokens: tokensIn(events),
    durationMs: Math.max(0, until - (events[0]?.time ?? until)),
    outcome,
    error: end?.data.reason.error?.message,
  }
}

/** The reply that is still coming. Only DSH 0.1 logs its pieces. */
function streamedSince(log: Log, turn: Log): string {
  const last = turn.findLast(({ type }) => type === 'assistant/message' || type === 'user/message')
  return log
    .slice(last?.seq)
    .map(
      event =>
        (event.type === 'assistant/chunk' && event.data.chunk.type === 'text-delta' && event.data.chunk.text) || '',
    )
    .join('')
}

function tokensIn(events: Log): Answer['tokens'] {
  const usages = events.flatMap(event => (event.type === 'assistant/message' && event.data.usage) || [])
  const sum = (key: keyof (typeof usages)[number]): number => usages.reduce((all, each) => all + (each[key] ?? 0), 0)
  const input = sum('inputTokens') + sum('cacheReadTokens') + sum('cacheWriteTokens')
  return usages.length > 0 ? { input, output: sum('outputTokens') } : undefined
}
