// What differs between DSH lines, and the shapes of DSH's own objects that the lines share.
import type { Log, Message } from '../../core/log/log.ts'
import type { ModelOption } from '../../core/protocol.ts'
import type { BranchPlan, ComposerSettings, Host } from './port.ts'

/** A Cordis context. DSH's services are untyped here, since the plugin imports none of its packages. */
export interface Context {
  get(service: string): any
  on(event: string, listener: (...args: any[]) => unknown, options?: object): () => void
  waterfall(event: string, ...args: unknown[]): any
  inject(services: readonly string[], apply: (scope: Context) => unknown): unknown
  effect(start: () => unknown): unknown
  provide(name: string, value: unknown): unknown
}

export interface SessionHeader {
  cwd?: string
  agentPreset?: string
  origin?: 'subagent'
  parentSession?: string
  seedLength?: number
}

export interface Agent {
  id: string
  status: 'idle' | 'running'
  session: { id: string; header: SessionHeader; append(type: string, data: unknown): unknown }
  inbox: { nextStep: readonly Message[]; nextTurn: readonly Message[]; clear(): void }
  followup(message: Message): void
  inject(message: Message): void
  cancel(cause: { kind: string }): void
  whenIdle(): Promise<void>
}

export interface ModelGroup {
  id: string
  name: string
  models: { id: string; name: string; reasoning?: { efforts: ModelOption['efforts']; defaultEffort?: string } }[]
}

export interface Line extends Pick<Host, 'archiveObstacle' | 'unarchive' | 'omitsHistoryImages'> {
  name: string
  /** The services that come up with this line. */
  services: readonly string[]
  /** Dotted paths of the functions that it calls. */
  needs: readonly string[]
  read(sessionId: string): Promise<{ header: SessionHeader; events: Log } | undefined>
  list(): Promise<{ items: { sessionId: string; updatedAt: number }[] }>
  rename(sessionId: string, title: string): Promise<unknown>
  models(sessionId: string): Promise<{ current: ComposerSettings['model']; groups: ModelGroup[] }>
  /** Makes the branch and gives it its settings. Its inbox holds no inherited message. */
  fork(plan: BranchPlan): Promise<Agent>
  /** How the job service wants a job's owner named. */
  jobOwner(agent: Agent): unknown
}

/** The service is private to the agent's preset, and a preset may have none. */
export const planModeOf = (root: Context, agent: Agent): any =>
  root.get('agentPresets')?.serviceFor(agent, 'planMode') ?? root.get('planMode')
