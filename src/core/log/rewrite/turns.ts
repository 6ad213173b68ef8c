// A log's turns, as a reader counts them.
import { isContinuation, isTyped, skim, type Log, type LogEvent } from '../log.ts'

export interface Turn {
  /** From its start to its end, without stream chunks. */
  events: LogEvent[]
  start: number
  /** The number of the first event after it. */
  end: number
}

const onlyContinues = (events: Log): boolean => !events.some(isTyped) && events.some(isContinuation)

/** The turn that holds an event, with those that it continues and those that continue it. */
export function turnAround(log: Log, seq: number): Turn | undefined {
  const starts = skim(log).flatMap(event => (event.type === 'turn/start' ? event.seq : []))
  const untilNext = (index: number): Log => skim(log, starts[index] ?? log.length, starts[index + 1])
  let first = starts.findLastIndex(start => start <= seq)
  if (first < 0) return undefined
  let last = first
  while (first > 0 && onlyContinues(untilNext(first))) first--
  while (onlyContinues(untilNext(last + 1))) last++

  const start = starts[first] ?? 0
  // DSH 0.1 writes no end for a turn that was stopped before its first token.
  const closing = untilNext(last).find(event => event.type === 'turn/end')
  const end = closing ? closing.seq + 1 : (starts[last + 1] ?? log.length)
  return seq < end ? { events: [...skim(log, start, end)], start, end } : undefined
}

/** The messages that the record of changed files is divided by: those typed, and those that let a turn go on. */
export const markedIn = (events: Log): string[] =>
  events.flatMap(event =>
    event.type === 'user/message' && (isContinuation(event) || isTyped(event)) ? event.data.id : [],
  )
