// Which session a sub-agent works for.
import type { Agent, Context } from './services.ts'

export const parentOf = ({ session: { header } }: Agent): string | undefined =>
  header.origin === 'subagent' ? header.parentSession : undefined

export const childrenOf = (root: Context, agent: Agent): Agent[] =>
  root
    .get('agents')
    .list()
    .filter(other => parentOf(other) === agent.id)

/** The session whose sidebar row stands for an agent. */
export function rowOf(root: Context, agent: Agent): string {
  const parent = parentOf(agent)
  const loaded = parent && root.get('agents').get(parent)
  return loaded ? rowOf(root, loaded) : (parent ?? agent.id)
}
