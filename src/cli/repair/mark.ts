// Finds the events that DSH 0.1 refuses in a log's bytes, and marks the named ones. No other byte changes.
import { KNOWN_EVENT_TYPES, RETIRED_EVENT_TYPES } from '../../core/log/event-types-0.1.ts'
import { compress, decompress, isTorn, splitFrames } from './frames.ts'
import { firstRecord, PACKED_RECORDS, RecordReader } from './records.ts'

const MARK = Buffer.from(',"ignorable":true')

const STORAGE_RECORDS = ['session', ...PACKED_RECORDS.keys()]
export const OWN_TYPES: ReadonlySet<string> = new Set([
  ...KNOWN_EVENT_TYPES,
  ...STORAGE_RECORDS,
  ...RETIRED_EVENT_TYPES,
])

export interface MarkedLog {
  /** How many events of each unknown type the log held, named or not. */
  unknown: Map<string, number>
  /** The log with the named types marked. */
  content: Buffer
}

/** Gives nothing for a log in another version of the format, and throws on a damaged or corrupt one. */
export function markLog(file: Buffer, compressed: boolean, named: ReadonlySet<string>): MarkedLog | undefined {
  const frames = compressed ? splitFrames(file) : [file]
  const decode = compressed ? decompress : (frame: Buffer): Buffer => frame
  const version = firstRecord(decode(frames[0] ?? file))?.version
  if (typeof version !== 'number') throw new Error('it does not start with a session header')
  if (version !== 0) return undefined

  const reader = new RecordReader()
  const unknown = new Map<string, number>()

  /** Gives nothing if no line needs a mark. */
  function markLines(text: Buffer, isFinished: boolean): Buffer | undefined {
    const parts: Buffer[] = []
    let copied = 0
    for (const [{ type, ignorable }, end] of reader.read(text, { isFinished })) {
      if (typeof type !== 'string' || OWN_TYPES.has(type) || ignorable === true) continue
      unknown.set(type, (unknown.get(type) ?? 0) + 1)
      if (!named.has(type)) continue
      // Spliced in, since parsing and printing would respell numbers and reorder keys.
      const closingBrace = text.lastIndexOf('}', end)
      parts.push(text.subarray(copied, closingBrace), MARK)
      copied = closingBrace
    }
    return parts.length > 0 ? Buffer.concat([...parts, text.subarray(copied)]) : undefined
  }

  const parts = frames.map(frame => {
    // A plain log has nothing to show that its last write was finished.
    const isFinished = compressed && !isTorn(frame)
    const marked = markLines(decode(frame), isFinished)
    if (!marked) return frame
    return compressed ? compress(marked, { isTorn: !isFinished }) : marked
  })
  return { unknown, content: Buffer.concat(parts) }
}
