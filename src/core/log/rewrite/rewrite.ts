// The three ways to rewrite a history. Each gives the log to branch from, or says why it cannot be done safely.
import equal from 'fast-deep-equal'
import { failure, type Failure, type Result } from '../../failure.ts'
import { excerptOf, textOf } from '../content.ts'
import type { Boundary } from '../cut.ts'
import { isTyped, lastOf, skim, type Log, type LogEvent, type ModelChoice } from '../log.ts'
import { hidesNumber, numberAnew } from '../renumber.ts'
import { correctReply } from './correct.ts'
import { stepAround, type TurnStep } from './redo.ts'
import { isGoalRound, removeTurn } from './remove.ts'
import { turnAround } from './turns.ts'

type Prompt = LogEvent<'user/message'>

export interface Rewrite {
  /** The new version holds it up to `cut`. */
  history: Log
  cut: Boundary
  /** The typed message that gets another version, and the one that stands in its place there. It may be the same. */
  replaced: Prompt
  message: Prompt
}

export interface Removal extends Rewrite {
  /** The events that are gone. */
  turn: Log
}

export interface Redo extends Rewrite {
  step: TurnStep
}

const ok = <Value>(value: Value): Result<Value> => ({ ok: true, value })

/** A turn that a job or a goal began has no prompt, so its arrows go to the nearest one. */
function promptNear(log: Log, before: number, after: number): Prompt | undefined {
  return skim(log, 0, before).findLast(isTyped) ?? skim(log, after).find(isTyped)
}

function whyNotRenumbered(log: Log, from: number): Failure | undefined {
  const event = skim(log, from).find(hidesNumber)
  return event && failure('unknown-event', event.type)
}

/** DSH 0.1 takes a session's model from its last request, and allows that record only inside a turn. */
function withModel(log: Log, model: ModelChoice): Log {
  const last = lastOf(log, 'request/header')
  const config: Partial<ModelChoice> = last?.data.header.config ?? {}
  const isSet = (['provider', 'model', 'reasoningEffort'] as const).every(key =>
    [undefined, config[key]].includes(model[key]),
  )
  if (!last || isSet) return log
  const end = skim(log, lastOf(log, 'turn/start')?.seq).find(event => event.type === 'turn/end') ?? log.at(-1) ?? last
  const { adapterDefaults: _ofOldModel, ...header } = last.data.header
  const data = { header: { ...header, config: model }, reason: 'change' }
  const at = end.type === 'turn/end' ? end.seq : log.length
  return numberAnew(log.toSpliced(at, 0, { type: 'request/header', seq: log.length, time: end.time, data }))
}

function whole(log: Log, model: ModelChoice): Pick<Rewrite, 'history' | 'cut'> {
  const history = withModel(log, model)
  return { history, cut: { length: history.length, time: history.at(-1)?.time ?? 0, putBack: [] } }
}

/** A reply that has text, at `seq`. */
export function replyAt(log: Log, seq: number): LogEvent<'assistant/message'> | undefined {
  const event = log[seq]
  return event?.type === 'assistant/message' && textOf(event.data.message.content).trim() ? event : undefined
}

/** `model` is the one that the composer shows, which the new version is to show too. */
export function correction(
  log: Log,
  seq: number,
  model: ModelChoice,
  reply: { id: string; text: string },
): Result<Rewrite> {
  const old = replyAt(log, seq)
  if (!old) return failure('reply-not-found')
  const prompt = promptNear(log, seq, seq)
  if (!prompt) return failure('no-prompt')
  return (
    whyNotRenumbered(log, seq) ??
    ok({ ...whole(correctReply(log, old, reply.id, reply.text), model), replaced: prompt, message: prompt })
  )
}

export function removal(log: Log, seq: number, model: ModelChoice): Result<Removal> {
  const turn = turnAround(log, seq)
  if (!turn) return failure('turn-not-found')
  if (isGoalRound(turn)) return failure('goal-round')
  const near = promptNear(log, turn.start, turn.end)
  if (!near) return failure('no-prompt')
  const [own, next] = [turn.events.find(isTyped), skim(log, turn.end).find(isTyped)]
  const prompts = own && next ? { replaced: own, message: next } : { replaced: near, message: near }
  const shorter = removeTurn(log, turn)
  // Numbers move from where the turn's prompt was queued, which may be inside an earlier turn.
  const firstChanged = log.findIndex((event, index) => !equal(event, shorter[index]))
  return whyNotRenumbered(log, firstChanged) ?? ok({ ...whole(shorter, model), ...prompts, turn: turn.events })
}

export function redo(log: Log, seq: number): Result<Redo> {
  const step = stepAround(log, seq)
  if (!step) return failure('step-not-found')
  const prompt = skim(log, 0, step.cut.length).findLast(isTyped)
  return prompt ? ok({ history: log, cut: step.cut, replaced: prompt, message: prompt, step }) : failure('no-prompt')
}

/** One line that stands for a turn. */
export function excerptOfTurn(turn: Log): string {
  const opening = turn.find(isTyped) ?? turn.find(event => event.type === 'user/message')
  return excerptOf(opening?.data.content ?? [])
}
