// DSH 0.1 logs every streamed token, and copies, checks and freezes each event of a seed while the host waits.
// Joining each run of deltas into one event drops most of a log, and changes nothing that a model or a reader sees.
import type { Log, LogEvent } from './log.ts'
import { renumber } from './renumber.ts'

type ChunkEvent = LogEvent<'assistant/chunk'>

const DELTA_FIELDS: Record<string, 'text' | 'argumentsDelta' | undefined> = {
  'text-delta': 'text',
  'reasoning-delta': 'text',
  'tool-call-delta': 'argumentsDelta',
}

/** Renumbers the events, so they must all be of known types. The input is not changed. */
export function mergeChunks(events: Log): LogEvent[] {
  const merged: LogEvent[] = []
  const newSeqs = new Uint32Array(events.length)
  for (let start = 0, first = events[0]; first; first = events[start]) {
    const { event, length } = first.type === 'assistant/chunk' ? joinRun(events, first) : { event: first, length: 1 }
    newSeqs.fill(merged.length, start, start + length)
    merged.push(renumber(event, seq => newSeqs[seq] ?? seq))
    start += length
  }
  return merged
}

function joinRun(events: Log, first: ChunkEvent): { event: ChunkEvent; length: number } {
  const { chunk } = first.data
  const field = DELTA_FIELDS[chunk.type]
  // A run starts on its first real token, whose time DSH shows as the time to first token.
  if (!field || chunk[field] === '') return { event: first, length: 1 }
  const pieces = [chunk[field]]
  for (let next = events[first.seq + 1]; continues(first, next); next = events[first.seq + pieces.length])
    pieces.push(next.data.chunk[field])
  const data = { ...first.data, chunk: { ...chunk, [field]: pieces.join('') } }
  return { event: { ...first, data }, length: pieces.length }
}

function continues({ data: run }: ChunkEvent, next: LogEvent | undefined): next is ChunkEvent {
  if (next?.type !== 'assistant/chunk' || next.data.turn !== run.turn || next.data.step !== run.step) return false
  const { chunk } = next.data
  return (
    chunk.type === run.chunk.type &&
    chunk.index === run.chunk.index &&
    chunk.id === run.chunk.id &&
    chunk.name === run.chunk.name
  )
}
