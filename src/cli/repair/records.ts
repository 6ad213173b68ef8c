// Reads a log's lines, and refuses the log where DSH 0.1 would call it corrupt.
import { TURN_END } from '../../core/log/event-types-0.1.ts'

const NEWLINE = 0x0a

type LogRecord = Record<string, unknown>

/** The records that stand for a run of events, each with its field that has one entry for every event. */
export const PACKED_RECORDS: ReadonlyMap<string, string> = new Map([
  ['text-chunks', 'texts'],
  ['reasoning-chunks', 'texts'],
  ['tool-call-chunks', 'args'],
])

const isRecord = (value: unknown): value is LogRecord => typeof value === 'object' && value !== null

/** Gives nothing unless the text starts with a whole line that holds a JSON object. */
export function firstRecord(text: Buffer): LogRecord | undefined {
  try {
    const value: unknown = JSON.parse(text.toString('utf8', 0, text.indexOf(NEWLINE) + 1))
    return isRecord(value) ? value : undefined
  } catch {
    return undefined
  }
}

/** Takes the parts of one log in order, starting with its header. */
export class RecordReader {
  #line = 0
  #nextSeq = 0
  /** The first one. DSH reads no event after it. */
  #fault: string | undefined;

  /**
   * Gives each record with the offset of its newline. DSH forgives a fault only as the work of a crash: where the text
   * may be unfinished, and no turn ends after it.
   */
  *read(text: Buffer, { isFinished }: { isFinished: boolean }): Generator<[LogRecord, number]> {
    let start = 0
    for (let end; (end = text.indexOf(NEWLINE, start)) !== -1; start = end + 1) {
      if (++this.#line === 1) continue
      const record = firstRecord(text.subarray(start))
      this.#fault ??= this.#count(record)
      if (this.#fault && (isFinished || record?.type === TURN_END)) throw corrupt(this.#fault)
      if (record) yield [record, end]
    }
    if (isFinished && start < text.length) throw corrupt(`line ${this.#line + 1} is cut short`)
  }

  /** Gives the fault, if the record does not go on with the numbering. */
  #count(record: LogRecord | undefined): string | undefined {
    const run = record && eventsIn(record)
    if (!run) return `line ${this.#line} is not an event`
    if (run.seq !== this.#nextSeq) return `seq gap at line ${this.#line}, where event ${this.#nextSeq} should be`
    this.#nextSeq += run.count
    return undefined
  }
}

function eventsIn({ type, seq, seq0, data }: LogRecord): { seq: unknown; count: number } | undefined {
  const field = typeof type === 'string' && PACKED_RECORDS.get(type)
  if (!field) return { seq, count: 1 }
  const entries = isRecord(data) && data[field]
  return Array.isArray(entries) ? { seq: seq0, count: entries.length } : undefined
}

const corrupt = (fault: string): Error => new Error(`it is corrupt, and DSH will not load it: ${fault}`)
