// The parts of DSH's client services that the plugin uses. DSH publishes no types that hold across its lines.
import type { ComponentType } from 'react'
import type { AttachmentRef } from '../../core/log/log.ts'
import type { ChippedText } from './chips.ts'

export interface Store<Snapshot> {
  getSnapshot(): Snapshot
  subscribe(listener: () => void): () => void
}

export interface SessionRow {
  displayTitle: string
  updatedAt: number
  running: boolean
  origin?: 'subagent'
}

export interface WorkspaceList {
  phase: 'pending' | 'ready'
  items: { title: string; sessionIds: string[] }[]
  archivedSessionIds: string[]
}

interface Binding<Session> {
  /** The session's own Cordis context. */
  ctx: { bail(subject: object, event: 'slash/input-consume-token', request: { guard: object }): unknown }
  session: Session & { loadOlder(): Promise<void> }
}

interface Paging {
  hasMore: boolean
  loadingOlder: boolean
}

/** DSH's handle on one session's composer. */
export interface Input<State = object> {
  state: {
    getSnapshot(): State & { draft: string; occurrences?: { offset: number; length: number; clipboardText: string }[] }
  }
  /** Private, and new in 0.2. Only where it exists does `setDraft` take more than a string. */
  draftSnapshot?: ChippedText
  setDraft(draft: string | ChippedText): void
}

/** What a slot's component gets differs by slot, and by what the entry asks for. */
export type SlotComponent = ComponentType<Record<string, unknown>>

export interface SlotEntry {
  component: SlotComponent
  options: { key?: string; priority?: number }
  locale?: string
  inject?: unknown
  store?: unknown
  children?: object
}

export interface Slots {
  spec(name: string): object | undefined
  /** In the order in which they shadow each other. */
  entries(name: string): SlotEntry[]
  subscribe(name: string, listener: () => void): () => void
  /** Runs `register` for as long as DSH declares the slot. */
  inject(name: string, register: () => () => void): () => void
  register<Props>(options: { name: string; [option: string]: unknown }, component: ComponentType<Props>): () => void
  onEntryError(listener: (slot: string, entry: SlotEntry, error: unknown) => void): () => void
}

export type RpcResult = { ok: true; value: unknown } | { ok: false; error: { message: string } }

export interface Candidate {
  name: string
  label?: string
  description?: string
  section?: string
  /** A folder, which DSH 0.2 can go into as well as mention. */
  drill?: boolean
}

type OfSession = { sessionId: string }
type PickOutcome = { text: string } | { insert: { clipboardText: string } } | 'handled' | undefined

/** Something that offers entries to the composer's menu. */
export interface TriggerSource {
  trigger: string
  name: string
  order?: number
  showGroupTitle?: boolean
  candidates(
    session: OfSession,
    request: { query: string; position: string; [more: string]: unknown },
  ): Promise<Candidate[]>
  onPick(pick: { session: OfSession; span?: object; [more: string]: unknown }): PickOutcome
  /** Asked before a line that starts with the trigger is sent. */
  matchEnter?(session: OfSession, line: string): Promise<PickOutcome>
}

/** On every line. */
export interface Services<Session = { getSnapshot(): Paging }, Composer = Input> {
  slots: Slots
  locale: Store<{ active: string }>
  /** Rejects on an HTTP error, with the status in the message. */
  connection: { rpc: { call(channel: string, endpoint: string, payload: object): Promise<RpcResult> } }
  /** Host events that DSH forwards to every tab. */
  remote: { $on(event: string, listener: (payload: { requestId: string; conversation?: string }) => void): () => void }
  workspaces: { list: Store<WorkspaceList> }
  inputTriggers: { live?: { sources: TriggerSource[] }; registerSource(source: TriggerSource): () => void } | undefined
  sessions: {
    list: Store<{ ids: string[]; byId: Record<string, SessionRow | undefined> }>
    binding(sessionId: string): Binding<Session> | undefined
  }
  conversation: { input: { for(sessionCtx: object): Composer } }
}

export type Services01 = Services<
  {
    open?(): Promise<void>
    getSnapshot(): Paging & { chat: { order: readonly string[] } }
  },
  Input<{ imageIds: string[] }> & { addImages(ids: string[]): boolean; removeImage(id: string): void }
> & {
  sessions: { open(sessionId: string): void }
  conversation: {
    resolveImage(sessionId: string, ref: AttachmentRef): Promise<string>
    createDraftImages(files: File[]): { id: string }[]
  }
}

export type Services02 = Services<
  { getSnapshot(): Paging },
  Input<{ attachmentIds: string[] }> & { addAttachments(ids: string[]): boolean; removeAttachment(id: string): void }
> & {
  sessions: { retain(sessionId: string, options: { source: string }): { ready: Promise<unknown>; release(): void } }
  uiWorkspace: { openSession(sessionId: string): void }
  uiConversation: { imageUrl(sessionId: string, ref: AttachmentRef): Promise<string> }
  conversation: {
    rebindDraftFiles?(sessionId: string, ids: string[], upload: boolean): void
    createDrafts?(sessionId: string, files: File[], upload: boolean): { id: string }[]
  }
}

/** A Cordis context. A service is used only after contract.ts has found it. */
export interface Context<Offered = Services> {
  get<Name extends keyof Offered>(service: Name): Offered[Name]
  inject(services: readonly (keyof Services)[], apply: (scope: Context) => unknown): unknown
  effect(start: () => unknown): unknown
  on(event: 'connection/reset', listener: () => void): () => void
}

/** Undefined for a session that is not loaded. */
export function inputOf<Composer>(ctx: Context<Services<unknown, Composer>>, sessionId: string): Composer | undefined {
  const binding = ctx.get('sessions').binding(sessionId)
  return binding && ctx.get('conversation').input.for(binding.ctx)
}
