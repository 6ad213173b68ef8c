// Events refer to earlier ones by `seq`, so a log that loses or moves an event has to be numbered anew.
import { KNOWN_EVENT_TYPES } from './event-types-0.1.ts'
import { messageOf, type LogEvent } from './log.ts'

type NewSeq = (seq: number) => number

/** The types that DSH 0.2 added, and whose references `renumber` knows. */
const NEWER_TYPES = ['developer/message', 'system/message', 'image/offload', 'session-log-deepseek/delivery-accepted']
const NUMBER_FIELD = /"\w*seqs?":/i

/** The two ends of a range have other names on each DSH line. */
const renumberRange = <Range extends object>(range: Range, newSeq: NewSeq): Range => ({
  ...range,
  ...Object.fromEntries(
    Object.entries(range).flatMap(([end, seq]) => (typeof seq === 'number' ? [[end, newSeq(seq)]] : [])),
  ),
})

/** A copy of the event, with its own number and each reference changed. */
export function renumber(event: LogEvent, newSeq: NewSeq): LogEvent {
  const list = (seqs: number[]): number[] => [...new Set(seqs.map(newSeq))]
  const copy = { ...event, seq: newSeq(event.seq) }
  if (event.sourceEventSeqs) copy.sourceEventSeqs = list(event.sourceEventSeqs)
  if (typeof event.surfaceOp === 'object') copy.surfaceOp = renumberRange(event.surfaceOp, newSeq)
  switch (copy.type) {
    case 'session/title':
    case 'session/title-llm-request':
      copy.data = { ...copy.data, messageSeqs: list(copy.data.messageSeqs) }
      break
    case 'compaction/summary':
    case 'compaction/prune':
      copy.data = {
        ...copy.data,
        shadowedRange: renumberRange(copy.data.shadowedRange, newSeq),
        shadowedSeqs: list(copy.data.shadowedSeqs),
      }
      break
    case 'command/done':
      if (copy.data.sourceEventSeq !== undefined)
        copy.data = { ...copy.data, sourceEventSeq: newSeq(copy.data.sourceEventSeq) }
      break
    case 'developer/message':
      if (copy.data.headerSeq !== undefined) copy.data = { ...copy.data, headerSeq: newSeq(copy.data.headerSeq) }
      break
    case 'image/offload':
      copy.data = { ...copy.data, targets: copy.data.targets.map(target => ({ ...target, seq: newSeq(target.seq) })) }
      break
    case 'session-log-deepseek/delivery-accepted':
      copy.data = { ...copy.data, throughSeq: newSeq(copy.data.throughSeq) }
  }
  return copy
}

/** The other events that it refers to. */
export function referencesOf(event: LogEvent): number[] {
  const seqs: number[] = []
  renumber(event, seq => (seqs.push(seq), seq))
  return seqs.filter(seq => seq !== event.seq)
}

/** Whether it seems to hold the number of an event in a place that `renumber` does not know, as another plugin's may. */
export function hidesNumber(event: LogEvent): boolean {
  // DSH 0.2 refuses a log in which such a result's id does not end in its number.
  if (messageOf(event)?.id.startsWith('forked-tool-result-')) return true
  if (KNOWN_EVENT_TYPES.has(event.type) || NEWER_TYPES.includes(event.type)) return false
  return NUMBER_FIELD.test(JSON.stringify(event.data))
}

/** Makes a log of events that still have the numbers of another, which held all that they refer to. */
export function numberAnew(events: readonly LogEvent[]): LogEvent[] {
  const firstMoved = events.findIndex((event, index) => event.seq !== index)
  if (firstMoved < 0) return [...events]
  const newSeqs: number[] = []
  events.forEach(({ seq }, index) => (newSeqs[seq] = index))
  const newSeq: NewSeq = seq => newSeqs[seq] ?? seq
  return events.map((event, index) => (index < firstMoved ? event : renumber(event, newSeq)))
}
