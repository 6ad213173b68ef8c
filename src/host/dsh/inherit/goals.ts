// A goal is in the log, but whether it goes on is known only to the loaded session.
import type { Agent, Context, Goal } from '../services.ts'

export function goingGoalOf(root: Context, agent: Agent): Goal | undefined {
  const goal = root.get('goals')?.get(agent)
  return goal?.phase === 'active' && goal.activation === 'armed' ? goal : undefined
}

/** Only disarming a goal would leave its bar saying that it goes on. */
export function setGoalGoing(root: Context, agent: Agent, goesOn: boolean): void {
  const goals = root.get('goals')
  const goal = goals?.get(agent)
  if (!goal) return
  if (goesOn && goal.activation !== 'armed') goals?.resume(agent, goal)
  if (!goesOn && goal.phase === 'active') goals?.pause(agent, goal)
}
