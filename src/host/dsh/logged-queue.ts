// A session's queue as its log tells it. Unlike the inbox, this also covers a session that is not loaded, and a
// message that a turn has taken but not yet written down, which a stop would lose.
import type { Log, Message } from '../../core/log/log.ts'
import type { SessionHeader } from './line.ts'
import type { Waiting } from './port.ts'

interface Splice {
  target: 'next-step' | 'next-turn'
  start: number
  removedCount?: number
  inserted: Message[]
  /** Absent when a turn took the messages. */
  outcome?: 'canceled'
}

export function loggedQueue({ header, events }: { header: SessionHeader; events: Log }): Waiting[] {
  const inbox: Record<Splice['target'], Message[]> = { 'next-step': [], 'next-turn': [] }
  let taken: Waiting[] = []
  for (const event of events.slice(header.seedLength)) {
    if (event.type === 'user/message') taken = taken.filter(({ id }) => id !== event.data.id)
    if (event.type === 'turn/end') taken = []
    if (event.type !== 'agent/inbox/spliced') continue
    const { target, start, removedCount = 0, inserted, outcome } = event.data as Splice
    const removed = inbox[target].splice(start, removedCount, ...inserted)
    if (!outcome) taken.push(...removed.map((message): Waiting => ({ ...message, taken: true })))
  }
  return [...taken, ...inbox['next-step'], ...inbox['next-turn']].filter(({ source }) => source.kind === 'user')
}
