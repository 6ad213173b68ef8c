// Everything that the browser half needs from DSH. The rest of this folder provides it for each DSH line.
import type { Accessor, Component } from 'solid-js'
import type { MessageRequest, Method, ReplyOf, RequestOf } from '../../core/endpoints.ts'
import type { Result } from '../../core/failure.ts'
import type { Attachment, Block } from '../../core/log/log.ts'
import type { MessageClass } from '../../core/policy.ts'
import type { HostChange } from '../../core/replies.ts'
import type { Chips } from './chips.ts'

export type { Chips }

/** A typed message, as far as the transcript knows it. */
export interface ShownMessage {
  id: string
  seq: number
  content: Block[]
  messageClass: MessageClass
  /** Whether the bubble differs from what was typed, as it does for a session mention. */
  differsFromTyped: boolean
  /** `bare`: the turn that it opens ended with nothing to show. Undefined if it opens none that is loaded. */
  turnEnd: 'shown' | 'bare' | 'none' | undefined
}

/** A turn that has ended. */
export interface ShownTurn {
  sessionId: string
  /** Its first typed message. A turn that a goal or a job began has none. */
  prompt: MessageRequest | undefined
  /** Its last reply with text. */
  replyId: string | undefined
}

/** The bubble, the editor in its place, or the bubble with new content and no turns after it. */
export type RowView = 'message' | 'editor' | { sending: Block[] }

/** The word under a double-click, and how often it occurs earlier in the bubble. */
export interface ClickedWord {
  word: string
  occurrence: number
}

export interface MessageRow {
  sessionId: string
  message: Accessor<ShownMessage>
  show(view: RowView): void
  /** The listener ends with the calling Solid scope. */
  onDoubleClick(listener: (clicked: ClickedWord) => void): void
  /** Scrolls an element of the row to `top` on the screen, or to the middle, and keeps DSH from scrolling on. */
  holdAt(element: HTMLElement, top?: number): void
}

export interface PickerRequest {
  sessionId: string
  /** The words after `/edit`. */
  query: string
  focusComposer(): void
  onPicked?(): void
}

/** Along the versions of a message. */
export type Direction = 'previous' | 'next'

/** A key's handler gives false to leave the key alone. */
export interface Keyboard {
  /** Up in an empty composer. */
  editLast(sessionId: string, focusComposer: () => void): boolean
  step(sessionId: string, direction: Direction, focusedMessage: string | undefined): boolean
  /** What the composer's menu says of `/edit`. Undefined where it is not offered. */
  describePicker(sessionId: string): string | undefined
  openPicker(request: PickerRequest): void
}

/** A finished reply, or a tool call. */
export interface ShownStep {
  id: string
  seq: number
  /** Absent for a tool call. */
  text?: string
  offersRedo: boolean
}

export interface StepRow extends ShownStep {
  sessionId: string
  /** Keeps the focus and the view on an editor under the row, or in its place, until the calling Solid scope ends. */
  holdEditor(editor: HTMLElement, replacesRow: boolean): void
}

export interface ChatSurfaces {
  /** Beside the official Copy. */
  MessageActions: Component<{ row: MessageRow }>
  /** Under the official row, or in its place. */
  MessageBody: Component<{ row: MessageRow }>
  /** Under the official row. */
  Step: Component<{ row: StepRow }>
  TurnActions: Component<{ turn: ShownTurn }>
  Versions: Component<{ sessionId: string }>
  AboveComposer: Component<{ sessionId: string }>
  versionsLabel: Accessor<string>
  keyboard: Keyboard
}

export interface SessionInfo {
  title: string
  promptedAt: number
  subagent: boolean
}

/** Of any session, on screen or not. */
export interface Composer {
  /** For a session that this page has not shown, what DSH saved of it. */
  text(): string
  /** The parts of that text that DSH draws as chips. Undefined if there are none, or they are only text elsewhere. */
  chips(): Chips | undefined
  /** For good: DSH does not bring it back. */
  clearText(): void
  /** Only for the session on screen. */
  appendText(text: string, chips?: Chips): void
  /** False if they stay where they are. */
  moveAttachmentsTo(sessionId: string): boolean
  /** False if this DSH has no way to. */
  addImages(files: File[]): boolean
}

/** An `@file`, `@session` or `/skill` that is being typed. */
export interface Mention {
  trigger: string
  query: string
  quoted: boolean
  isLeading: boolean
  start: number
  end: number
}

export interface Suggestion {
  label: string
  description?: string
  section?: string
  /** The text that takes the mention's place. `opens` goes into a folder, where that differs from picking it. */
  accept(opens: boolean): string | undefined
}

/** What the state needs: all but drawing. Listeners end with the plugin. */
export interface Page {
  /** Asks the host half, once. It never rejects: no answer is the failure `unreachable`. */
  call<Name extends Method>(method: Name, request: RequestOf<Name>): Promise<Result<ReplyOf<Name>>>
  onHostChange(listener: (change: HostChange) => void): void
  onReconnect(listener: () => void): void
  /** The user has turned to this tab. */
  onFocus(listener: () => void): void
  isVisible(): boolean
  /** For work that nobody awaits. If it throws, the chat gets its official rows back. */
  watch(task: Promise<unknown>): void

  /** The session on screen. It is set once the composer has its saved text back, and can be written to. */
  shown: Accessor<string | undefined>
  shownBeforeLoad: string | undefined
  /** Called when the session that is shown, is being opened or was shown before the load is archived. None is shown then. */
  onShownArchived(listener: (sessionId: string) => void): void
  /** Shows the session's chat and its sidebar row, unless it is archived first. */
  open(sessionId: string): Promise<void>

  /** Changes whenever the list of sessions does. */
  sessionCount: Accessor<number>
  /** Undefined for a deleted session. Not reactive. */
  session(sessionId: string): SessionInfo | undefined
  /** Reactive. */
  isRunning(sessionId: string): boolean
  /** Reactive. */
  isArchived(sessionId: string): boolean
  /** Waits a moment for this tab to know that the session is not archived. False if it still seems to be. */
  whenUnarchived(sessionId: string): Promise<boolean>

  /** Keeps a session's history and composer loaded, until the result is called. */
  hold(sessionId: string): () => void
  /** Holds a session once its history is loaded, so that opening it shows no empty frame. Undefined if it is not listed in time. */
  preload(sessionId: string): Promise<(() => void) | undefined>
  /** Loads older history until it holds the message. False if DSH could not. */
  loadMessage(sessionId: string, messageId: string): Promise<boolean>

  composer(sessionId: string): Composer
  /** Until the result is called. */
  blockComposer(): () => void
  /** What the composer's menu would offer. It never rejects. */
  suggest(sessionId: string, mention: Mention, signal: AbortSignal): Promise<Suggestion[]>
  /** Both give undefined for an image that DSH cannot read. */
  imageUrl(sessionId: string, image: Attachment): Promise<string | undefined>
  readImage(sessionId: string, image: Attachment): Promise<File | undefined>
  /** Tells DSH's page-wide drop overlay that a drag has ended. */
  endDrag(): void
}

export interface Dsh extends Page {
  language: Accessor<string>
  addStyle(css: string): void
  /** Mounts a component above the page. */
  addOverlay(component: Component): void
  /** Stays when the contract fails, so that archived originals can still be restored. */
  addSettings(label: Accessor<string>, component: Component): void
  /** Registers once the contract holds. */
  addChatSurfaces(surfaces: ChatSurfaces): void
  /** Says in the console why editing is off. */
  warn(reason: string): void
  /** Unregisters the chat surfaces, which gives the official renderer back, and warns once. */
  giveUp(reason: string): void
  /** Why the chat surfaces are not registered. */
  contractProblem: Accessor<string | undefined>
}
