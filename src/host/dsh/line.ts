// What differs between DSH lines.
import type { Log, ModelChoice } from '../../core/log/log.ts'
import type { ModelOption } from '../../core/replies.ts'
import type { BranchPlan, Host } from './port.ts'
import type { Agent, Context, JobOwner, PlanMode, SessionHeader } from './services.ts'

export interface ModelGroup {
  id: string
  name: string
  models: { id: string; name: string; reasoning?: { efforts: ModelOption['efforts']; defaultEffort?: string } }[]
}

export interface SessionList {
  items: { sessionId: string; updatedAt: number }[]
}

export interface Line extends Pick<Host, 'archiveObstacle' | 'unarchive' | 'omitsHistoryImages' | 'rename'> {
  name: string
  /** The services that come up with this line. */
  services: readonly string[]
  /** Dotted paths of the functions that it calls. */
  needs: readonly string[]
  read(sessionId: string): Promise<{ header: SessionHeader; events: Log } | undefined>
  list(): Promise<SessionList>
  models(sessionId: string): Promise<{ current: ModelChoice; groups: ModelGroup[] }>
  /** Makes the branch and gives it its settings. Its inbox holds no inherited message. */
  fork(plan: BranchPlan): Promise<Agent>
  jobOwner(agent: Agent): JobOwner
}

/** The service is private to the agent's preset, and a preset may have none. */
export const planModeOf = (root: Context, agent: Agent): PlanMode | undefined =>
  root.get('agentPresets')?.serviceFor(agent, 'planMode') ?? root.get('planMode')
