// Where a log is cut to edit a message, and whether a branch really holds that cut.
import { asSent, everQueued, isTyped, lastOf, skim, typedMessages, type Log, type Message } from './log.ts'
import { samePermissions } from './settings.ts'
import type { MessageClass } from '../policy.ts'

export interface Cut {
  /** The message to replace, as it was typed. */
  message: Message
  seq: number
  time: number
  /** How many typed messages come before it. The same in every session that holds it. */
  position: number
  messageClass: MessageClass
  /** How many events the branch keeps. */
  length: number
  /** The turn that the cut leaves open, for a steering message. */
  openTurn?: number
  /** Messages that ran just before it in the same step. The cut drops them, but they are history. */
  putBack: Message[]
}

export function findCut(log: Log, seq: number): Cut | undefined {
  const event = log[seq]
  if (!event || !isTyped(event)) return undefined
  const step = lastOf(log, 'step/start', seq)
  const turn = lastOf(log, 'turn/start', seq)
  if (!step || !turn || step.seq < turn.seq) return undefined

  const steering = step.data.step > 1
  const position = typedMessages(log, seq).length
  // Context that never was in the inbox is made again by the branch's own first step.
  const putBack = log.slice(step.seq, seq).flatMap(earlier => {
    if (earlier.type !== 'user/message') return []
    return asSent(log, earlier) ?? (isTyped(earlier) ? earlier.data : [])
  })
  return {
    message: asSent(log, event) ?? event.data,
    seq,
    time: event.time,
    position,
    messageClass: steering ? 'steering' : position === 0 ? 'first' : 'followUp',
    length: steering ? step.seq : turn.seq,
    openTurn: steering ? turn.data.turn : undefined,
    putBack,
  }
}

const messageIds = (log: Log): string[] =>
  log
    .filter(event => event.type === 'user/message' || event.type === 'assistant/message')
    .map(event => (event.type === 'user/message' ? event.data.id : event.data.message.id))

/** What is wrong with a branch that has not run yet, if anything. It trusts nothing about how the host made it. */
export function findFlaw(source: Log, cut: Cut, branch: { log: Log; inbox: readonly Message[] }): string | undefined {
  const kept = messageIds(skim(branch.log))
  if (kept.includes(cut.message.id)) return 'the branch still holds the edited message; DSH did not cut where asked'
  if (kept.join() !== messageIds(skim(source, 0, cut.length)).join())
    return "the branch's history differs from the original's"

  const inherited = new Set(everQueued(skim(source)).map(({ id }) => id))
  const isSettingNotice = (message: Message): boolean => message.source.kind !== 'user' && !inherited.has(message.id)
  const waiting = branch.inbox.filter(message => !isSettingNotice(message)).map(({ id }) => id)
  if (waiting.join() !== cut.putBack.map(({ id }) => id).join())
    return "the branch's inbox holds other messages than it should"

  return samePermissions(source, branch.log) ? undefined : "the branch's permissions differ from the original's"
}
