// The files that each turn of a conversation changed. Lists draw without waiting for this.
import { createResource, type Accessor } from 'solid-js'
import type { TurnFiles } from '../../core/replies.ts'
import { valueIn, type Ask } from './ask.ts'

/** Undefined for a turn that has no change on record. */
export type FilesOf = (messageId: string) => TurnFiles | undefined

/** It asks again whenever `asOf` changes. */
export function createChangedFiles(ask: Ask, sessionId: string, asOf: Accessor<string> = () => 'once'): FilesOf {
  const [answer] = createResource(asOf, () => ask('changedFiles', { sessionId }))
  return messageId => valueIn(answer())?.[messageId]
}
