// What becomes of a goal that the kept turns leave unfinished. DSH gives a branch the goal, but never runs it.
import { lastOf, type Log } from './log.ts'

export interface GoalFate {
  id: string
  objective: string
  /** If not, it is paused, so that its bar does not say that it is going on. */
  goesOn: boolean
}

/** `isArmed` is whether the source's goal goes on now. Undefined where the branch needs nothing done. */
export function goalFate(history: Log, source: Log, isArmed: boolean): GoalFate | undefined {
  const [kept, now] = [lastOf(history, 'goal/change')?.data.goal, lastOf(source, 'goal/change')?.data.goal]
  if (kept?.phase !== 'active') return undefined
  const { id, objective } = kept
  // Pausing, clearing or rewording it was the user's word on that goal. Ending it was work of the replaced turns.
  if (now?.id !== id || now.objective !== objective || now.phase === 'paused') return { id, objective, goesOn: false }
  return isArmed || now.phase !== 'active' ? { id, objective, goesOn: true } : undefined
}
