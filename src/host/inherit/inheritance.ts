// What a new version takes over from the conversation, whichever operation makes it. DSH holds nearly all of it in
// memory, where a crash leaves nothing to recover, so none of this is journalled.
import { beliefsOf } from '../../core/log/beliefs.ts'
import { goalFate, type GoalFate } from '../../core/log/goal.ts'
import { labelOf, type Log } from '../../core/log/log.ts'
import type { EditPlan, LeftBehind, Work } from '../../core/replies.ts'
import type { Holding, SessionLog } from '../dsh/port.ts'
import type { Plugin } from '../plugin.ts'
import { report } from '../report.ts'
import { leftBehind } from './facts.ts'
import { holdingsFor } from './holdings.ts'

export interface Inheritance {
  source: SessionLog
  /** The source's events that the new version keeps. */
  history: Log
  holdings: Holding[]
  goal: GoalFate | undefined
}

const goalOf = ({ host }: Plugin, session: string): Work | undefined =>
  host.workOf(session).find(({ kind }) => kind === 'goal')

export async function planInheritance(plugin: Plugin, source: SessionLog, history: Log): Promise<Inheritance> {
  const holdings = await holdingsFor(plugin.host, history, plugin.store.conversations.sessionsOf(source.id))
  const goal = goalFate(history, source.events, goalOf(plugin, source.id) !== undefined)
  return { source, history, holdings, goal }
}

/** The work in the conversation, as of now, that a stop would end. */
export function workNotInherited(plugin: Plugin, { source, holdings, goal }: Inheritance): Work[] {
  const inherited = [...holdings, goal?.goesOn ? goalOf(plugin, source.id) : undefined].map(each => each?.id)
  return plugin.store.conversations
    .sessionsOf(source.id)
    .flatMap(session => plugin.host.workOf(session))
    .filter(({ id, kind }) => kind !== 'command' && !inherited.includes(id))
}

/** What the user is told before they send. */
export async function describeInheritance(
  plugin: Plugin,
  inheritance: Inheritance,
): Promise<Pick<EditPlan, 'work' | 'leftBehind' | 'goal'>> {
  const { host } = plugin
  const { source, history, goal } = inheritance
  const named = async (work: Work): Promise<Work> => {
    if (work.kind !== 'subagent') return work
    const own = await host.readLog(work.id).catch(() => undefined)
    return { ...work, name: labelOf(own?.events ?? []) }
  }
  // What the source itself has never had is no news.
  const left = leftBehind(host, beliefsOf(history), [source.id]).filter(({ seq }) => seq >= source.inherited)
  // The history does not tell: a reminder may have come or been deleted since, or have been set by the user.
  const isScheduled = await host.hasSchedule(source.id).catch(report)
  const reminders: LeftBehind[] = isScheduled ? [{ kind: 'schedule', name: '' }] : []
  return {
    work: await Promise.all(workNotInherited(plugin, inheritance).map(named)),
    leftBehind: [...left.map(({ kind, name }) => ({ kind, name })), ...reminders],
    goal: goal?.goesOn ? goal.objective : undefined,
  }
}

/**
 * Gives a branch its inheritance around `start`, which gives it its first message. Nothing comes between the two, since
 * a job's end or a goal's round would begin a turn before that message. If `start` fails, the source gets all back.
 */
export async function passOn<Started>(
  plugin: Plugin,
  { source: { id: source }, holdings, goal }: Inheritance,
  branch: string,
  start: () => Promise<Started>,
): Promise<Started> {
  const { host } = plugin
  const leavesGoal = goal?.goesOn === true && goalOf(plugin, source) !== undefined
  let started: Started
  try {
    if (leavesGoal) host.setGoalGoing(source, false)
    if (goal?.goesOn === false) host.setGoalGoing(branch, false)
    for (const holding of holdings) host.handOver(holding, branch)
    started = await start()
  } catch (error) {
    for (const holding of holdings) host.handOver(holding, source)
    if (leavesGoal) host.setGoalGoing(source, true)
    throw error
  }
  // The version stands from here on, whatever else fails.
  const resumeGoal = async (): Promise<unknown> => goal?.goesOn && host.setGoalGoing(branch, true)
  await Promise.all([resumeGoal().catch(report), host.copyRatings(source, branch).catch(report)])
  return started
}
