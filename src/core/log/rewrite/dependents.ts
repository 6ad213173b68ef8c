// What else has to leave a log, or change, when some of its events do.
import { replacesEarlier, skim, type Log, type LogEvent } from '../log.ts'
import { referencesOf } from '../renumber.ts'

const isCompaction = (event: LogEvent): boolean =>
  event.type === 'compaction/summary' ||
  event.type === 'compaction/prune' ||
  // The system prompt of DSH 0.2 replaces itself, and tells nothing of the conversation.
  (replacesEarlier(event) && event.type !== 'system/message')

/** The event without its references to dropped ones. Undefined if it means nothing without them. */
function unlink(event: LogEvent, isKept: (seq: number) => boolean): LogEvent | undefined {
  if (referencesOf(event).every(isKept)) return event
  switch (event.type) {
    case 'session/title':
      // Only a title that the user gave may cite no message.
      return { ...event, data: { title: event.data.title, messageSeqs: [], source: { kind: 'user' } } }
    case 'command/done': {
      const { sourceEventSeq: _dropped, ...data } = event.data
      return { ...event, data }
    }
    case 'image/offload': {
      const targets = event.data.targets.filter(({ seq }) => isKept(seq))
      return targets.length > 0 ? { ...event, data: { ...event.data, targets } } : undefined
    }
    default:
      return undefined
  }
}

/** The start and end of each compaction whose summary is dropped, and the `/compact` that asked for it. */
function framesOf(log: Log, dropped: ReadonlySet<number>): number[] {
  const ids = new Set(
    skim(log).flatMap(({ type, data, seq }) =>
      type === 'compaction/summary' && dropped.has(seq) ? [data.compactionId, data.sourceCommandId ?? []].flat() : [],
    ),
  )
  return skim(log).flatMap(({ type, data, seq }) => {
    if (type === 'compaction/start' || type === 'compaction/end') return ids.has(data.compactionId) ? seq : []
    return (type === 'command/run' || type === 'command/done') && ids.has(data.commandId) ? seq : []
  })
}

/**
 * The events that stay, with their old numbers. A compaction goes too if it covers a dropped or a changed message,
 * since its summary would go on telling the old story.
 */
export function withoutDependents(log: Log, gone: Iterable<number>, changed: ReadonlySet<number>): LogEvent[] {
  const dropped = new Set(gone)
  const isKept = (seq: number): boolean => !dropped.has(seq)
  const unlinked = new Map<number, LogEvent>()
  for (const event of skim(log)) {
    const isStale = isCompaction(event) && referencesOf(event).some(seq => changed.has(seq))
    const kept = isStale ? undefined : unlink(event, isKept)
    if (kept) unlinked.set(event.seq, kept)
    else dropped.add(event.seq)
  }
  for (const seq of framesOf(log, dropped)) dropped.add(seq)
  return log.filter(({ seq }) => isKept(seq)).map(event => unlinked.get(event.seq) ?? event)
}

export const countCompactions = (log: Log): number => skim(log).filter(isCompaction).length
