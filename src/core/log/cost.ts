// What an edit replaces, and what it costs to send.
import { lastOf, modelHistory, skim, type Block, type Log } from './log.ts'
import { countCompactions } from './rewrite/dependents.ts'

/** The rule of DSH's own context meter, so that the two figures agree. */
const CHARACTERS_PER_TOKEN = 4
const NOTABLE_GROWTH = 1.5

function sizeOf(block: Block): number {
  if (block.type === 'tool-result') return block.content.reduce((sum, inner) => sum + sizeOf(inner), 0)
  return (block.type === 'text' ? block.text : JSON.stringify(block)).length
}

function tokensOf(log: Log): number {
  const header = JSON.stringify(lastOf(log, 'request/header')?.data.header ?? '')
  const blocks = modelHistory(skim(log)).flatMap(message => message.content)
  return Math.round(blocks.reduce((sum, block) => sum + sizeOf(block), header.length) / CHARACTERS_PER_TOKEN)
}

/** Estimates of the request's size in a version that keeps only these events, and now. Only if it loses a compaction. */
export const lostSummaryOf = (log: Log, kept: Log): { tokens: number; tokensNow: number } | undefined =>
  countCompactions(kept) < countCompactions(log) ? { tokens: tokensOf(kept), tokensNow: tokensOf(log) } : undefined

/** An estimate of the request's size, if a cut undoes a compaction and so makes it much larger than it is now. */
export function tokensResent(log: Log, length: number): number | undefined {
  const lost = lostSummaryOf(log, skim(log, 0, length))
  return lost && lost.tokens >= lost.tokensNow * NOTABLE_GROWTH ? lost.tokens : undefined
}

/** The turn of the message at `seq`, and each later one that reached a step. */
export const turnsFrom = (log: Log, seq: number): number =>
  1 + skim(log, seq).filter(event => event.type === 'step/start' && event.data.step === 1).length
