// What differs between DSH lines.
import type { Log, Message, ModelChoice } from '../../core/log/log.ts'
import type { ModelOption } from '../../core/replies.ts'
import type { MissingFeature } from '../../core/status.ts'
import type { BranchPlan, Host } from './port.ts'
import type { Agent, AgentServices, Context, JobOwner, SessionHeader, Workspace } from './services.ts'

export interface ModelGroup {
  id: string
  name: string
  models: { id: string; name: string; reasoning?: { efforts: ModelOption['efforts']; defaultEffort?: string } }[]
}

type OwnCalls =
  | 'archiveObstacle'
  | 'promptedAt'
  | 'unarchive'
  | 'omitsHistoryImages'
  | 'rename'
  | 'copyRatings'
  | 'sharesSubagents'
  | 'hasSchedule'

export interface Line extends Pick<Host, OwnCalls> {
  name: string
  /** The services that come up with this line. */
  services: readonly string[]
  /** Dotted paths of the functions that it calls. */
  needs: readonly string[]
  gaps: readonly MissingFeature[]
  read(sessionId: string): Promise<{ header: SessionHeader; events: Log; inherited: number } | undefined>
  patchFile(): string | undefined
  models(sessionId: string): Promise<{ current: ModelChoice; groups: ModelGroup[] }>
  /** Makes the branch and gives it its settings. Its inbox holds no inherited message. */
  fork(plan: BranchPlan): Promise<Agent>
  jobOwner(agent: Agent): JobOwner
  /** How a message names a plugin as its author. */
  authoredBy(plugin: string): Message['source']
  /** Loads a session, on a line that may then put back the messages that a crash took from its inbox. */
  recoverInbox?(sessionId: string): Promise<unknown>
  /** Absent where DSH has no safe way. */
  unload?(sessionId: string): Promise<void>
}

export const workspaceOf = (root: Context, sessionId: string): Workspace | undefined =>
  root
    .get('workspaceRegistry')
    .list()
    .find(({ sessionIds }) => sessionIds.includes(sessionId))

export const serviceOf = <Name extends keyof AgentServices>(
  root: Context,
  agent: Agent,
  name: Name,
): AgentServices[Name] => root.get('agentPresets')?.serviceFor(agent, name) ?? root.get(name)
