// The events that a branch starts with on DSH 0.1.
import type { Cut } from './cut.ts'
import { KNOWN_EVENT_TYPES } from './event-types-0.1.ts'
import { skim, type Log, type LogEvent } from './log.ts'
import { mergeChunks } from './merge-chunks.ts'
import { isPlanning, settingsChangedAfter, titleOf } from './settings.ts'

export function buildSeed(log: Log, cut: Cut, planMode: boolean): LogEvent[] {
  const kept = log.slice(0, cut.length)
  const isKnown = (event: LogEvent): boolean => KNOWN_EVENT_TYPES.has(event.type)
  // Another plugin's event may refer to others by number, so its log is not renumbered.
  const seed = skim(log, 0, cut.length).every(isKnown)
    ? mergeChunks(kept)
    : kept.map((event): LogEvent => (isKnown(event) ? event : { ...event, ignorable: true }))
  const next = (time: number = Date.now()): { seq: number; time: number } => ({ seq: seed.length, time })

  // At the time of the cut, so that the turn's duration does not stretch to now.
  if (cut.openTurn !== undefined)
    seed.push({ type: 'turn/end', ...next(cut.time), data: { turn: cut.openTurn, reason: { kind: 'completed' } } })
  for (const event of settingsChangedAfter(log, cut.length)) seed.push({ ...event, ...next() })
  if (planMode !== isPlanning(log, cut.length)) seed.push({ type: 'plan/mode', ...next(), data: { active: planMode } })
  const title = titleOf(log)
  if (title && title.seq >= cut.length) {
    const data = { title: title.text, messageSeqs: [], source: { kind: 'user' } }
    seed.push({ type: 'session/title', ...next(), data })
  }
  return seed
}
