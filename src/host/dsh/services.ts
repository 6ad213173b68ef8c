// The DSH services and events that the host half uses, as far as it uses them. Both lines have those below; each
// line's adapter adds its own. `contract` checks at run time that the calls which an edit needs are there.
import type { AttachmentRef, Log, LogEvent, Message, ModelChoice } from '../../core/log/log.ts'
import type { AttachmentLimits } from '../../core/policy.ts'
import type { HostChange } from '../../core/replies.ts'

/** A Cordis context. */
export interface Context<MoreServices = object, MoreEvents = object> {
  get<Name extends keyof (Services & MoreServices)>(name: Name): (Services & MoreServices)[Name]
  on<Name extends keyof (Events & MoreEvents)>(
    name: Name,
    listener: (Events & MoreEvents)[Name],
    options?: { prepend: boolean },
  ): () => void
  emit<Name extends keyof Events>(name: Name, ...args: Parameters<Events[Name]>): void
  waterfall<Name extends keyof Events>(name: Name, ...args: Parameters<Events[Name]>): ReturnType<Events[Name]>
  inject(services: readonly string[], apply: (scope: Context) => unknown): unknown
  effect(start: () => unknown): unknown
  provide(name: string, value: unknown): unknown
  /** Read on DSH 0.1 only. */
  baseUrl?: string
}

export interface SessionHeader {
  createdAt?: number
  cwd?: string
  agentPreset?: string
  origin?: 'subagent'
  parentSession?: string
  seedLength?: number
  /** From DSH 0.2, which has no `seedLength`. */
  isSeeded?: boolean
}

export interface Session {
  id: string
  header: SessionHeader
  append(type: string, data: unknown): unknown
}

export interface Agent {
  id: string
  status: 'idle' | 'running'
  session: Session
  inbox: {
    nextStep: readonly Message[]
    nextTurn: readonly Message[]
    clear(): void
    prepend(list: 'next-turn', message: Message): void
  }
  followup(message: Message): void
  inject(message: Message): void
  cancel(cause: { kind: string }): void
  whenIdle(): Promise<void>
}

/** DSH 0.1 names a job's owner by its agent, and 0.2 by its id. */
export type JobOwner = Agent | string

export interface Job {
  id: string
  label: string
  startedAt: number
  status: string
  /** On DSH 0.1. */
  ownerSession?: string
  owner?: string
}

export interface PlanMode {
  get(agent: Agent): { active: boolean; pending?: boolean }
  set(agent: Agent, active: boolean): unknown
}

export interface Goal {
  id: string
  revision: number
  objective: string
  phase: string
  activation: 'armed' | 'disarmed'
}

export interface FileSystem {
  resolve(path: string): Promise<object>
  readText(target: object): Promise<string>
  processPath(target: object): string
  /** From DSH 0.2. */
  processPathFromHostPath?(path: string): string | undefined
}

/** Those that a preset may keep to its own agents, or lack. */
export interface AgentServices {
  planMode: PlanMode | undefined
  terminals: { list(owner: Agent): { sessionId: string; status: { kind: string } }[] } | undefined
  fs: FileSystem | undefined
}

export interface Workspace {
  path: string
  sessionIds: readonly string[]
  attachSession(sessionId: string): Promise<void>
}

export interface StorageDomain {
  table(name: string): { entries(): Iterable<[string, unknown]> }
  close(): Promise<void>
}

export interface Services extends AgentServices {
  agentPresets:
    | {
        defaultId: string
        mount(agentContext: unknown, preset: string | undefined): Promise<unknown>
        serviceFor<Name extends keyof AgentServices>(agent: Agent, name: Name): AgentServices[Name]
      }
    | undefined
  agents: {
    get(sessionId: string): Agent | undefined
    list(): Agent[]
    create<Scope>(options: {
      sessionId: string
      seed: Log
      meta: SessionHeader
      agentOptions: ModelChoice
      setup(agentContext: Scope): Promise<void>
    }): Promise<{ agent: Agent }>
  }
  attachments:
    | {
        imageLimits: Omit<AttachmentLimits, 'files'>
        saveImages(images: { name: string; mediaType: string; data: Uint8Array }[]): Promise<AttachmentRef[]>
        /** From DSH 0.2. */
        saveFile(file: { name: string; data: Uint8Array }): Promise<AttachmentRef>
      }
    | undefined
  connection: {
    rpc: { handle(channel: string, answer: (method: string, payload: unknown) => unknown, options: object): unknown }
    /** From DSH 0.2. */
    fetch?: {
      register(route: {
        path: string
        methods: string[]
        requestBody: 'buffered'
        fetch(request: Request): Promise<Response>
      }): unknown
    }
  }
  dshHomePath: (...segments: string[]) => string
  goals:
    | {
        get(agent: Agent): Goal | undefined
        pause(agent: Agent, goal: Goal): unknown
        resume(agent: Agent, goal: Goal): unknown
      }
    | undefined
  jobs:
    | {
        list(caller: JobOwner): Job[]
        wait(id: string, timeoutMs: number, caller: JobOwner): Promise<unknown>
        kill(id: string, caller: JobOwner, reason: string): unknown
      }
    | undefined
  llm: {
    resolveCallConfig(choice: ModelChoice): Promise<unknown>
    resolveModelInfo(provider: string, model: string): Promise<{ inputModalities?: string[] }>
  }
  sessionReferenceResolver: { config?: { maxReferences: number } } | undefined
  sessionTitle: { refresh(session: Session): Promise<unknown> } | undefined
  sessions: { flush(session: Session): Promise<unknown> }
  storageDomain: { open(spec: { name: string; version: number; tables: object }): Promise<StorageDomain> }
  subagents:
    | {
        interrupt(id: string, by: { kind: 'user'; parentSessionId: string }): unknown
        /** Up to DSH 0.2.0. */
        drainContinuableChildren?(parent: Agent, ids: string[]): Promise<unknown>
        /** On DSH 0.2.1. */
        drainChildren?(parent: Agent, ids: string[]): Promise<unknown>
        /** From DSH 0.2.2. */
        waitForTreeWork?(parent: Agent): Promise<unknown>
      }
    | undefined
  workspaceRegistry: {
    archivedSessionIds: readonly string[]
    list(): Workspace[]
    archiveSession(sessionId: string): Promise<void>
    /** From DSH 0.2, as are the pins. */
    unarchiveSession?(sessionId: string): Promise<void>
    pinnedSessionIds?: readonly string[]
    pinSession?(sessionId: string): Promise<void>
  }
}

/** The messages are those that the step will write down, if it is to run. */
export interface StepDecision {
  messages?: Message[]
}

/** A reason that DSH 0.2 gives for not archiving a session. */
export interface ArchiveObjection {
  kind: string
}

export interface Events {
  'agent/pre-step'(
    step: { agent: Agent; step: number; messages: Message[]; signal: AbortSignal },
    next: () => Promise<StepDecision>,
  ): Promise<StepDecision>
  'agent/status'(change: { agent: Agent; status: Agent['status'] }): void
  'cordis/inspect-query-resolved'(resolved: HostChange & { requestId: string }): void
  'domain/changed'(change: { domain: string }): void
  /** A tool has seen a file as it is now, or seen that it is absent. */
  'fs/observed'(target: object, observation: object, by: { agent?: Agent; callId?: string } | undefined): void
  'session/event'(session: Session, event: LogEvent): void
  'subagent/end'(run: { id: string }): void
  'subagent/start'(run: { id: string; local: boolean; parentSessionId?: string }): void
  /** From DSH 0.2. */
  'workspace/session-activity'(
    asked: { sessionId: string },
    next: () => Promise<ArchiveObjection[]>,
  ): Promise<ArchiveObjection[]>
}
