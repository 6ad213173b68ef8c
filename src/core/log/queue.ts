// What a session has yet to do, as its log tells it. Unlike DSH's live state, this covers a session that is not loaded.
import { everQueued, skim, typedMessages, type Log, type Message } from './log.ts'

export interface Waiting extends Message {
  /** A turn has taken it out of the inbox, but not yet written it down. It is lost if that turn has ended. */
  taken?: true
}

/** The typed messages that have not reached the transcript. `events` are the session's own, without its seed. */
export function loggedQueue(events: Log): Waiting[] {
  const inbox: Record<'next-step' | 'next-turn', Message[]> = { 'next-step': [], 'next-turn': [] }
  let taken: Waiting[] = []
  /** Those of a turn that a crash cut short. Some releases of DSH put them back when they load the session. */
  let interrupted: Waiting[] = []
  for (const event of events) {
    if (event.type === 'user/message') taken = taken.filter(({ id }) => id !== event.data.id)
    if (event.type === 'turn/start') interrupted = []
    if (event.type === 'turn/end') [interrupted, taken] = [event.data.reason.kind === 'interrupted' ? taken : [], []]
    if (event.type !== 'agent/inbox/spliced') continue
    const { target, start, removedCount = 0, inserted, outcome } = event.data
    const isStillOut = ({ id }: Waiting): boolean => !inserted.some(message => message.id === id)
    taken = taken.filter(isStillOut)
    interrupted = interrupted.filter(isStillOut)
    const removed = inbox[target].splice(start, removedCount, ...inserted)
    if (!outcome) taken.push(...removed.map((message): Waiting => ({ ...message, taken: true })))
  }
  const waiting = [...interrupted, ...taken, ...inbox['next-step'], ...inbox['next-turn']]
  return waiting.filter(({ source }) => source.kind === 'user')
}

export interface Sending {
  /** Of the event that put the message in the inbox. */
  seq: number
  /** The typed messages in the transcript by then. */
  earlier: Message[]
  /** Those that were put back to run before it, and then the message itself if it was typed. */
  messages: Message[]
}

/** How a branch took the message that is to have `position` typed ones before it. Undefined if it never did. */
export function findSending(log: Log, messageId: string, position: number): Sending | undefined {
  const sent = skim(log).find(
    event => event.type === 'agent/inbox/spliced' && event.data.inserted.some(({ id }) => id === messageId),
  )
  if (!sent) return undefined
  const earlier = typedMessages(log, sent.seq)
  const queued = everQueued(skim(log, 0, sent.seq + 1)).filter(({ source }) => source.kind === 'user')
  // A redo with no guidance is sent only a notice.
  const count = Math.max(0, position - earlier.length) + Number(queued.at(-1)?.id === messageId)
  return { seq: sent.seq, earlier, messages: queued.slice(queued.length - count) }
}

export function hasSchedule(events: Log): boolean {
  const active = new Map<string, string>()
  for (const event of events) {
    if (event.type !== 'schedule/change') continue
    const { data } = event
    if (data.operation === 'create') active.set(data.schedule.id, data.schedule.kind)
    else if (data.operation === 'delete' || active.get(data.id) !== 'every') active.delete(data.id)
  }
  return active.size > 0
}
