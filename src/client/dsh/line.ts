// What differs between DSH lines in the browser.
import type { AttachmentRef } from '../../core/log/log.ts'
import type { RpcResult } from './services.ts'

export interface Line {
  /** Dotted paths of the functions that it calls. */
  needs: readonly string[]
  /** Where in localStorage DSH saves a session's composer. */
  composerKey(sessionId: string): string
  call(method: string, request: object): Promise<RpcResult>
  retain(sessionId: string): { ready(): Promise<unknown>; release(): void }
  /** The keys of the chat's loaded nodes. Undefined if they cannot be known before the chat is on screen. */
  loadedNodes(sessionId: string): readonly string[] | undefined
  open(sessionId: string): void
  imageUrl(sessionId: string, ref: AttachmentRef): Promise<string>
  moveAttachments(fromSessionId: string, toSessionId: string): boolean
  addImages(sessionId: string, files: File[]): boolean
}

const MESSAGE_NODE = 'input-message'

/** DSH keys a node by the length of its kind, the kind, and its id. */
export const nodeKeyOf = (messageId: string): string => `${MESSAGE_NODE.length}:${MESSAGE_NODE}${messageId}`
