// Where a version's jobs, sub-agents, shells and reminders differ from its history. Files are in file-facts.ts.
import { beliefsOf, type Beliefs, type Since } from '../../core/log/beliefs.ts'
import type { Message } from '../../core/log/log.ts'
import type { Fact } from '../../core/note.ts'
import type { LeftBehind } from '../../core/replies.ts'
import type { Host, SessionLog } from '../dsh/port.ts'
import { relativesOf, type Plugin } from '../plugin.ts'

interface Situation {
  host: Host
  version: SessionLog
  relatives: string[]
  beliefs: Beliefs
}

export async function factsFor(plugin: Plugin, version: SessionLog, arriving: readonly Message[]): Promise<Fact[]> {
  const beliefs = beliefsOf(version.events, arriving)
  const situation = { host: plugin.host, version, relatives: relativesOf(plugin, version.id), beliefs }
  return [jobFacts, subagentFacts, leftBehindFacts].flatMap(facts => facts(situation))
}

function jobFacts({ host, version, relatives, beliefs }: Situation): Fact[] {
  return [...beliefs.jobs].flatMap(([name, { seq, time }]): Fact | [] => {
    // After a restart, a later job can have the same id.
    const heldBy = (session: string) => host.holdingsOf(session).find(({ id, since }) => id === name && since <= time)
    const own = heldBy(version.id)
    if (own) return own.isRunning ? [] : { kind: 'job-ended', name, since: seq }
    return { kind: relatives.some(other => heldBy(other)?.isRunning) ? 'job-elsewhere' : 'job-gone', name, since: seq }
  })
}

function subagentFacts({ host, version, beliefs }: Situation): Fact[] {
  if (!host.sharesSubagents()) return []
  const working = host.holdingsOf(version.id).map(({ id }) => id)
  return [...beliefs.awaited].flatMap(([name, { seq }]): Fact | [] =>
    working.includes(name) ? [] : { kind: 'subagent-idle', name, since: seq },
  )
}

function leftBehindFacts({ host, version, relatives, beliefs }: Situation): Fact[] {
  const reminders = beliefs.schedule ? [{ ...beliefs.schedule, kind: 'schedule' as const, id: undefined }] : []
  return [...leftBehind(host, beliefs, relatives), ...reminders]
    .filter(({ seq }) => seq < version.inherited)
    .map(({ kind, id, seq }) => ({ kind: `${kind}-gone`, name: id, since: seq }))
}

/** The sub-agents and the shell that a history set up, and that stay with the version among `others` in which they ran. */
export function leftBehind(
  host: Host,
  beliefs: Beliefs,
  others: readonly string[],
): (LeftBehind & Since & { id?: string })[] {
  const { subagents, terminal } = beliefs
  const unreachable = host.sharesSubagents() ? [] : [...subagents]
  const left = (kind: LeftBehind['kind'], { seq, time }: Since, name: string = '') => ({ kind, name, seq, time })
  return [
    ...unreachable.map(([id, subagent]) => ({ id, ...left('subagent', subagent, subagent.label) })),
    ...(terminal && others.some(other => host.hasTerminal(other)) ? [left('terminal', terminal)] : []),
  ]
}
