import type { Attachment, ModelChoice } from '../../core/log/log.ts'
import { keepable } from '../../core/policy.ts'
import type { Status } from '../../core/protocol.ts'

/** What the user has changed. Whatever is absent follows the message, the composer and the settings. */
export interface Draft {
  text?: string
  /** Indexes among the message's attachments. */
  removed?: number[]
  added?: File[]
  model?: ModelChoice
  archive?: boolean
  /** Of a send whose answer has not come. Sending again with it cannot make a second version. */
  requestId?: string
}

export const isChanged = ({ text, model, archive, removed, added }: Draft): boolean =>
  [text, model, archive, removed?.[0], added?.[0]].some(value => value !== undefined)

export const typeOf = (file: File, imageTypes: readonly string[]): Attachment['type'] =>
  imageTypes.includes(file.type) ? 'image' : 'file'

/** The indexes of the attachments that an edit sends again. */
export const keptOf = (status: Status | undefined, attachments: Attachment[], { removed }: Draft): number[] =>
  (status?.config ? keepable(status.config, attachments) : [...attachments.keys()]).filter(
    index => !removed?.includes(index),
  )

/** Whether the config keeps an edit from sending one of them again. */
export const dropsAny = (status: Status | undefined, attachments: Attachment[]): boolean =>
  keptOf(status, attachments, {}).length < attachments.length
