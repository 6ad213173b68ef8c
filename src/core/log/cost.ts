// What an edit replaces, and what it costs to send.
import { lastOf, modelHistory, skim, type Block, type Log } from './log.ts'

/** The rule of DSH's own context meter, so that the two figures agree. */
const CHARACTERS_PER_TOKEN = 4
const NOTABLE_GROWTH = 1.5

function sizeOf(block: Block): number {
  if (block.type === 'tool-result') return block.content.reduce((sum, inner) => sum + sizeOf(inner), 0)
  return (block.type === 'text' ? block.text : JSON.stringify(block)).length
}

function tokensBefore(log: Log, end: number): number {
  const header = JSON.stringify(lastOf(log, 'request/header')?.data.header ?? '')
  const blocks = modelHistory(skim(log, 0, end)).flatMap(message => message.content)
  return Math.round(blocks.reduce((sum, block) => sum + sizeOf(block), header.length) / CHARACTERS_PER_TOKEN)
}

/** An estimate of the request's size, if a cut undoes a compaction and so makes it much larger than it is now. */
export function tokensResent(log: Log, length: number): number | undefined {
  if (!skim(log, length).some(event => typeof event.surfaceOp === 'object')) return undefined
  const [tokens, tokensNow] = [tokensBefore(log, length), tokensBefore(log, Infinity)]
  return tokens >= tokensNow * NOTABLE_GROWTH ? tokens : undefined
}

/** The turn of the message at `seq`, and each later one that reached a step. */
export const turnsFrom = (log: Log, seq: number): number =>
  1 + skim(log, seq).filter(event => event.type === 'step/start' && event.data.step === 1).length
