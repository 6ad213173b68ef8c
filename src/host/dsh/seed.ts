// The events that a branch starts with on DSH 0.1.
import type { Cut } from '../../core/log/cut.ts'
import { lastOf, setAfter, skim, type Log } from '../../core/log/log.ts'
import { permissionsSetAfter } from '../../core/log/permissions.ts'
import { KNOWN_EVENT_TYPES } from './event-types-0.1.ts'
import { mergeChunks, type RawEvent } from './merge-chunks.ts'

export function buildSeed(log: Log, cut: Cut, plan: boolean): RawEvent[] {
  const kept: RawEvent[] = log.slice(0, cut.length)
  const isKnown = (event: { type: string }): boolean => KNOWN_EVENT_TYPES.has(event.type)
  // Another plugin's event may refer to others by number, so its log is not renumbered.
  const seed = skim(log, 0, cut.length).every(isKnown)
    ? mergeChunks(kept)
    : kept.map((event): RawEvent => (isKnown(event) ? event : { ...event, ignorable: true }))
  const append = (type: string, data: unknown): void =>
    void seed.push({ type, seq: seed.length, time: Date.now(), data })

  if (cut.openTurn !== undefined) {
    // At the time of the cut, so that the turn's duration does not stretch to now.
    seed.push({
      type: 'turn/end',
      seq: seed.length,
      time: cut.time,
      data: { turn: cut.openTurn, reason: { kind: 'completed' } },
    })
  }
  for (const { type, data } of permissionsSetAfter(log, cut.length)) append(type, data)
  if (plan !== (lastOf(log, 'plan/mode', cut.length)?.data.active ?? false)) append('plan/mode', { active: plan })
  const title = setAfter(log, 'session/title', cut.length)
  if (title) {
    append('session/title', { title: title.data.title, messageSeqs: [], source: { kind: 'user' } })
  }
  return seed
}
