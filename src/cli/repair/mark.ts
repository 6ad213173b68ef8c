// Finds the events that DSH 0.1 refuses in a log's bytes, and marks the named ones. No other byte changes.
// oxlint-disable-next-line no-restricted-imports -- Plain data: with DSH stopped, there is no port to ask.
import { KNOWN_EVENT_TYPES } from '../../host/dsh/event-types-0.1.ts'
import { compress, decompress, splitFrames } from './frames.ts'

const NEWLINE = 0x0a
const MARK = Buffer.from(',"ignorable":true')

const STORAGE_RECORDS = ['session', 'text-chunks', 'reasoning-chunks', 'tool-call-chunks']
/** DSH upgrades or refuses these by name, marked or not. */
const RETIRED_EVENTS = ['steering/message', 'request/header-delta', 'mode/set']
export const OWN_TYPES: ReadonlySet<string> = new Set([...KNOWN_EVENT_TYPES, ...STORAGE_RECORDS, ...RETIRED_EVENTS])

export interface MarkedLog {
  /** How many events of each unknown type the log held, named or not. */
  unknown: Map<string, number>
  /** The log with the named types marked. */
  content: Buffer
}

/** Gives nothing for a log in another version of the format, and throws on a damaged one. */
export function markLog(file: Buffer, compressed: boolean, named: ReadonlySet<string>): MarkedLog | undefined {
  const frames = compressed ? splitFrames(file) : [file]
  const decode = compressed ? decompress : (frame: Buffer): Buffer => frame
  if (formatVersion(decode(frames[0] ?? file)) !== 0) return undefined

  const unknown = new Map<string, number>()
  const parts = frames.map(frame => {
    const marked = markLines(decode(frame), named, unknown)
    if (!marked) return frame
    return compressed ? compress(marked, { isTorn: frame === frames.at(-1) && marked.at(-1) !== NEWLINE }) : marked
  })
  return { unknown, content: Buffer.concat(parts) }
}

function formatVersion(text: Buffer): number {
  const { version } = parseRecord(text.subarray(0, text.indexOf(NEWLINE) + 1))
  if (typeof version !== 'number') throw new Error('it does not start with a session header')
  return version
}

/** Counts into `unknown`. Gives nothing if no line needs a mark. A last line with no newline is torn, and stays. */
function markLines(text: Buffer, named: ReadonlySet<string>, unknown: Map<string, number>): Buffer | undefined {
  const parts: Buffer[] = []
  let copied = 0
  for (let start = 0, end; (end = text.indexOf(NEWLINE, start)) !== -1; start = end + 1) {
    if (startsWithOwnType(text, start)) continue
    const { type, ignorable } = parseRecord(text.subarray(start, end))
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

/** DSH writes the type first, which spares parsing nearly every line. */
function startsWithOwnType(text: Buffer, start: number): boolean {
  return OWN_TYPES.has(/^\{"type":"([^"]+)"/.exec(text.toString('latin1', start, start + 64))?.[1] ?? '')
}

/** A line that is not JSON is for DSH to judge: it drops one in an unfinished turn, and reports any other. */
function parseRecord(line: Buffer): Record<string, unknown> {
  try {
    return JSON.parse(line.toString()) ?? {}
  } catch {
    return {}
  }
}
