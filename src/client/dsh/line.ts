// What differs between DSH lines in the browser.
import type { AttachmentRef } from '../../core/log/log.ts'

/** A Cordis context. DSH's services are untyped here, since its client packages change without notice. */
export interface Context {
  get(service: string): any
  inject(services: readonly string[], apply: (scope: Context) => unknown): unknown
  effect(start: () => unknown): unknown
}

/** DSH's handle on one session's composer. */
export type Input = any

export interface Line {
  /** Dotted paths of the functions that it calls. */
  needs: readonly string[]
  call(method: string, request: object): Promise<{ ok: boolean; value?: unknown; error?: { message: string } }>
  retain(sessionId: string): { ready(): Promise<unknown>; release(): void }
  /** Undefined if that cannot be known before the session is on screen. */
  hasLoaded(sessionId: string, messageId: string): boolean | undefined
  open(sessionId: string): void
  imageUrl(sessionId: string, ref: AttachmentRef): Promise<string>
  moveAttachments(from: Input, to: Input, toSessionId: string): boolean
  addImages(to: Input, sessionId: string, files: File[]): boolean
}

/** The key of a typed message's node in the chat. */
export const nodeKeyOf = (messageId: string): string => `13:input-message${messageId}`
