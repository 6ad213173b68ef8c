// DSH 0.1 logs every streamed token, and copies, checks and freezes each event of a seed while the host waits.
// Joining each run of deltas into one event drops most of a log, and changes nothing that a model or a reader sees.

export interface RawEvent {
  type: string
  seq: number
  time: number
  data: any
  ignorable?: true
  surfaceOp?: any
  sourceEventSeqs?: number[]
}

const DELTA_FIELDS: Record<string, string | undefined> = {
  'text-delta': 'text',
  'reasoning-delta': 'text',
  'tool-call-delta': 'argumentsDelta',
}

/** Renumbers the events, so they must all be of known types. The input is not changed. */
export function mergeChunks(events: readonly RawEvent[]): RawEvent[] {
  const merged: RawEvent[] = []
  const newSeqs = new Uint32Array(events.length)
  for (let start = 0; start < events.length;) {
    const first = events[start] as RawEvent
    const field = first.type === 'assistant/chunk' ? DELTA_FIELDS[first.data.chunk.type] : undefined
    let end = start + 1
    let event = first
    // A run starts on its first real token, whose time DSH shows as the time to first token.
    if (field && first.data.chunk[field] !== '') {
      const pieces: string[] = [first.data.chunk[field]]
      for (let next = events[end]; next && continues(first, next); next = events[++end])
        pieces.push(next.data.chunk[field])
      event = { ...first, data: { ...first.data, chunk: { ...first.data.chunk, [field]: pieces.join('') } } }
    }
    newSeqs.fill(merged.length, start, end)
    merged.push(renumber(event, seq => newSeqs[seq] as number))
    start = end
  }
  return merged
}

function continues({ data: run }: RawEvent, { type, data }: RawEvent): boolean {
  if (type !== 'assistant/chunk' || data.turn !== run.turn || data.step !== run.step) return false
  const { chunk } = data
  return (
    chunk.type === run.chunk.type &&
    chunk.index === run.chunk.index &&
    chunk.id === run.chunk.id &&
    chunk.name === run.chunk.name
  )
}

function renumber(event: RawEvent, newSeq: (seq: number) => number): RawEvent {
  const list = (seqs: number[]): number[] => [...new Set(seqs.map(newSeq))]
  const range = (old: { start: number; end: number }): object => ({
    ...old,
    start: newSeq(old.start),
    end: newSeq(old.end),
  })
  const { data, surfaceOp, sourceEventSeqs } = event
  const copy = { ...event, seq: newSeq(event.seq) }
  if (sourceEventSeqs) copy.sourceEventSeqs = list(sourceEventSeqs)
  if (typeof surfaceOp === 'object') copy.surfaceOp = range(surfaceOp)
  switch (event.type) {
    case 'session/title':
    case 'session/title-llm-request':
      return { ...copy, data: { ...data, messageSeqs: list(data.messageSeqs) } }
    case 'compaction/summary':
    case 'compaction/prune':
      return {
        ...copy,
        data: { ...data, shadowedRange: range(data.shadowedRange), shadowedSeqs: list(data.shadowedSeqs) },
      }
    case 'command/done':
      return data.sourceEventSeq === undefined
        ? copy
        : { ...copy, data: { ...data, sourceEventSeq: newSeq(data.sourceEventSeq) } }
    default:
      return copy
  }
}
