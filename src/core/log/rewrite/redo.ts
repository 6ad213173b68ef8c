// Where a log is cut to redo a turn from one of its steps, and what the model is then told.
import { asReminder, escapeTags } from '../../reminder.ts'
import type { Boundary } from '../cut.ts'
import { lastOf, replacesEarlier, skim, type Log, type LogEvent } from '../log.ts'

const QUESTION_TOOL = 'ask_user_question'

export interface TurnStep {
  /** Among the steps of its turn, from 1. */
  number: number
  /** It keeps what the model was sent for the step, and nothing of its answer. */
  cut: Boundary
  /** How many steps of the turn are replaced, with this one. */
  replaced: number
  /** What the step asked the user, as the tool's JSON. */
  questions: string[]
}

const isInput = (event: LogEvent): boolean =>
  /^(user|system|developer)\/message$/.test(event.type) && !replacesEarlier(event)

/** The step that holds an event. */
export function stepAround(log: Log, seq: number): TurnStep | undefined {
  const start = lastOf(log, 'step/start', seq + 1)
  if (!start || (lastOf(log, 'step/end', seq)?.seq ?? -1) > start.seq || !log[seq]) return undefined
  const later = skim(log, start.seq + 1)
  const until = (...types: string[]): Log => {
    const end = later.findIndex(({ type }) => types.includes(type))
    return end < 0 ? later : later.slice(0, end)
  }
  const { turn, step } = start.data
  const lastInput = until('assistant/message', 'step/end', 'step/start').findLast(isInput)
  const kept = lastInput ? { length: lastInput.seq + 1, openStep: step } : { length: start.seq }
  return {
    number: step,
    cut: { ...kept, openTurn: turn, time: (lastInput ?? start).time, putBack: [] },
    replaced: 1 + until('turn/start').filter(event => event.type === 'step/start').length,
    questions: until('step/end', 'step/start').flatMap(({ type, data }) =>
      type === 'tool/call' && data.name === QUESTION_TOOL ? data.arguments : [],
    ),
  }
}

/** DSH starts no step without a message. It holds nothing of the replaced steps, but a question that is to come again. */
export function redoText({ questions }: TurnStep): string {
  const askAgain = (json: string): string =>
    `Before anything else, call ${QUESTION_TOOL} with these arguments: ${escapeTags(json)}`
  return asReminder(['Go on with the task from here.', ...questions.map(askAgain)])
}
