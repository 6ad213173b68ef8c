// A log in which one reply says something else.
import { lastOf, type Block, type Log, type LogEvent, type Message } from '../log.ts'
import { numberAnew } from '../renumber.ts'
import { withoutDependents } from './dependents.ts'

/** DeepSeek's API refuses a tool call of a thinking model that comes back with no reasoning at all. */
const NO_REASONING: Block = { type: 'reasoning', text: '…' }

/** The old reasoning would argue for the old text, and the provider's replay data could bring that text back. */
function correctedMessage({ role, content, source }: Message, id: string, text: string): Message {
  const { replayState: _old, ...origin } = source
  const firstText = content.find(block => block.type === 'text')
  const blocks = content.flatMap((block): Block | [] =>
    block === firstText ? { type: 'text', text } : block.type === 'text' || block.type === 'reasoning' ? [] : block,
  )
  const needsReasoning = ['reasoning', 'tool-call'].every(type => content.some(block => block.type === type))
  return { id, role, content: needsReasoning ? [NO_REASONING, ...blocks] : blocks, source: origin }
}

/** `id` is the corrected reply's. */
export function correctReply(log: Log, reply: LogEvent<'assistant/message'>, id: string, text: string): LogEvent[] {
  // DSH checks a reply against the stream that it came from, unless there is none.
  const { sourceEventSeqs: _chunks, ...envelope } = reply
  const { interrupted: _noLonger, stream, message, ...rest } = reply.data
  const data = { ...rest, message: correctedMessage(message, id, text), ...(stream && { stream: [] }) }
  const chunks = log
    .slice(lastOf(log, 'step/start', reply.seq)?.seq ?? reply.seq, reply.seq)
    .flatMap(({ type, seq }) => (type === 'assistant/chunk' ? seq : []))
  return numberAnew(withoutDependents(log.with(reply.seq, { ...envelope, data }), chunks, new Set([reply.seq])))
}
