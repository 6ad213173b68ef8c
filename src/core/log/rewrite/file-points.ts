// Where files go back to when a rewrite drops some of a log's work.
import type { FilePoint } from '../../files/types.ts'
import { skim, type Log, type LogEvent } from '../log.ts'
import { callsIn } from '../tools.ts'
import { markedIn } from './turns.ts'

/** The marked message that an event follows, and all later ones. */
const markedFrom = (log: Log, seq: number): string[] => [
  ...markedIn(skim(log, 0, seq)).slice(-1),
  ...markedIn(skim(log, seq)),
]

/** Without what the tool calls among these events did, and with all that came after them. */
export function pointWithout(log: Log, events: Log): FilePoint {
  const calls = callsIn(events)
  const [start, end] = [calls[0]?.seq ?? log.length, (calls.at(-1)?.seq ?? log.length) + 1]
  const until = callsIn(skim(log, end))[0]?.data.callId
  const messageIds = markedFrom(skim(log, 0, end), start)
  return { kind: 'calls', messageIds, callIds: calls.map(({ data }) => data.callId), ...(until && { until }) }
}

/** As they were before the first tool call from `seq` on. */
export function pointAt(log: Log, seq: number): FilePoint {
  const callId = callsIn(skim(log, seq))[0]?.data.callId
  return callId === undefined ? pointWithout(log, []) : { kind: 'before', messageIds: markedFrom(log, seq), callId }
}

/** Without the work that `log` holds and its rewrite lacks. */
export function pointOfRewrite(log: Log, rewritten: Log): FilePoint {
  const idOf = ({ time, data }: LogEvent<'tool/call'>): string => `${time} ${data.callId}`
  const kept = new Set(callsIn(skim(rewritten)).map(idOf))
  return pointWithout(
    log,
    callsIn(skim(log)).filter(call => !kept.has(idOf(call))),
  )
}
