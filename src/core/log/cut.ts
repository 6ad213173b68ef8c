// Where a log is cut to edit a message.
import { asSent, isTyped, lastOf, typedMessages, type Log, type Message } from './log.ts'
import type { MessageClass } from '../policy.ts'

/** Where a branch's history ends. */
export interface Boundary {
  /** How many events the branch keeps. */
  length: number
  time: number
  /** The turn and the step that it leaves open. */
  openTurn?: number
  openStep?: number
  /** Messages that ran just before it in the same step. The cut drops them, but they are history. */
  putBack: Message[]
}

export interface Cut extends Boundary {
  /** The message to replace, as it was typed. */
  message: Message
  seq: number
  /** How many typed messages come before it. */
  position: number
  messageClass: MessageClass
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
