// What two versions have in common. A message keeps its id in every version that holds it, unlike its `seq`.
import { messageOf, skim, type Log } from './log.ts'
import { firstIdOf } from './rewrite/marks.ts'

export const messageIds = (log: Log): Set<string> =>
  new Set(
    skim(log)
      .flatMap(event => messageOf(event)?.id ?? [])
      .map(firstIdOf),
  )

/**
 * Whether something that a session began at `time` belongs to a history with the given messages: it does if that
 * history holds the message that it followed.
 */
export function beganWithin(history: ReadonlySet<string>, session: Log, time: number): boolean {
  const cause = skim(session).findLast(event =>
    // A reply can start work within its own millisecond. A prompt cannot, so one of that millisecond came later.
    event.type === 'assistant/message' ? event.time <= time : event.type === 'user/message' && event.time < time,
  )
  const id = cause && messageOf(cause)?.id
  return id !== undefined && history.has(firstIdOf(id))
}
