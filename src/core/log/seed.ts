// The events that a branch starts with on DSH 0.1.
import { awaitsPlanMode, commandEnds, planModeEvent } from './commands.ts'
import type { Boundary } from './cut.ts'
import { KNOWN_EVENT_TYPES } from './event-types-0.1.ts'
import { skim, type Log, type LogEvent } from './log.ts'
import { mergeChunks } from './merge-chunks.ts'
import { isPlanning, settingsChangedAfter, titleSetAfter } from './settings.ts'

export function buildSeed(log: Log, cut: Boundary, planMode: boolean): LogEvent[] {
  const kept = log.slice(0, cut.length)
  const isKnown = (event: LogEvent): boolean => KNOWN_EVENT_TYPES.has(event.type)
  // Another plugin's event may refer to others by number, so its log is not renumbered.
  const seed = skim(log, 0, cut.length).every(isKnown)
    ? mergeChunks(kept)
    : kept.map((event): LogEvent => (isKnown(event) ? event : { ...event, ignorable: true }))
  const next = (time: number = Date.now()): { seq: number; time: number } => ({ seq: seed.length, time })

  // At the time of the cut, so that the turn's duration does not stretch to now.
  if (cut.openStep !== undefined)
    seed.push({ type: 'step/end', ...next(cut.time), data: { turn: cut.openTurn, step: cut.openStep } })
  if (cut.openTurn !== undefined)
    seed.push({ type: 'turn/end', ...next(cut.time), data: { turn: cut.openTurn, reason: { kind: 'completed' } } })
  for (const event of commandEnds(log, cut.length)) seed.push({ ...event, ...next(event.time) })
  for (const event of settingsChangedAfter(log, cut.length)) seed.push({ ...event, ...next() })
  if (planMode !== isPlanning(log, cut.length) || awaitsPlanMode(log, cut.length))
    seed.push({ ...planModeEvent(planMode), ...next() })
  const title = titleSetAfter(log, cut.length)
  if (title !== undefined) {
    const data = { title, messageSeqs: [], source: { kind: 'user' } }
    seed.push({ type: 'session/title', ...next(), data })
  }
  return seed
}
