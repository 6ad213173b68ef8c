// Everything that the browser half needs from DSH. The rest of this folder provides it for each DSH line.
import type { Accessor, Component } from 'solid-js'
import type { Attachment, Block } from '../../core/log/log.ts'
import type { MessageClass } from '../../core/policy.ts'

/** A typed message, as far as the transcript knows it. */
export interface ShownMessage {
  id: string
  seq: number
  content: Block[]
  messageClass: MessageClass
  /** Whether the bubble differs from what was typed, as it does for a session mention. */
  rewritten: boolean
  /** Whether it opens a turn that failed or was stopped. Undefined if that turn has no end: it runs, or was stopped early. */
  unanswered: boolean | undefined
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

export interface ChatSurfaces {
  /** Beside the official Copy. */
  MessageActions: Component<{ row: MessageRow }>
  /** Under the official row, or in its place. */
  MessageBody: Component<{ row: MessageRow }>
  TurnActions: Component<{ sessionId: string; replyId: string }>
  Versions: Component<{ sessionId: string }>
  versionsLabel: Accessor<string>
}

export interface SessionInfo {
  title: string
  promptedAt: number
  subagent: boolean
}

export interface Composer {
  clearText(): void
  text(): string
  appendText(text: string): void
  /** False if they stay where they are. */
  moveAttachmentsTo(sessionId: string): boolean
  /** False if this DSH has no way to. */
  addImages(files: File[]): boolean
}

export interface Dsh {
  /** Rejects if the host half does not answer. */
  call<Reply>(method: string, request: object): Promise<Reply>
  language: Accessor<string>

  /** The session on screen. It is set once the composer has its saved draft back, and can be written to. */
  shown: Accessor<string | undefined>
  /** Changes whenever the list of sessions does. */
  sessionCount: Accessor<number>
  /** Undefined for a deleted session. Not reactive. */
  session(sessionId: string): SessionInfo | undefined
  /** Reactive. */
  isRunning(sessionId: string): boolean
  /** Called when the session that is shown, or being opened, is archived. DSH then leaves the screen empty. */
  onShownArchived(listener: (sessionId: string) => Promise<void>): void

  /** Keeps a session's history and composer loaded, until the result is called. */
  hold(sessionId: string): () => void
  /** Loads a session's history so that opening it shows no empty frame. Rejects if DSH does not list it in time. */
  preload(sessionId: string): Promise<() => void>
  /** Loads older history until it holds the message. */
  loadMessage(sessionId: string, messageId: string): Promise<void>
  /** Waits a moment for this tab to know that the session is not archived. False if it still seems to be. */
  whenVisible(sessionId: string): Promise<boolean>
  /** Shows the session's chat, unless it is archived first. */
  open(sessionId: string): Promise<void>

  composer(sessionId: string): Composer | undefined
  imageUrl(sessionId: string, image: Attachment): Promise<string>
  /** Tells DSH's page-wide drop overlay that a drag has ended. */
  endDrag(): void

  /** Makes a chunk of this bundle, whose code the host half has sent, available to `import()`. */
  addChunk(name: string, code: string): void
  addStyle(css: string): void
  /** Mounts a component above the page. */
  addOverlay(component: Component): void
  /** Stays when the contract fails, so that archived originals can still be restored. */
  addSettings(label: Accessor<string>, component: Component): void
  /** Registers once the contract holds. */
  addChatSurfaces(surfaces: ChatSurfaces): void
  /** Unregisters the chat surfaces, which gives the official renderer back, and warns once. */
  giveUp(reason: string): void
  /** Why the chat surfaces are not registered. */
  contractProblem: Accessor<string | undefined>
}
