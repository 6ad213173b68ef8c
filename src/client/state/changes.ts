import type { Attachment, ModelChoice } from '../../core/log/log.ts'
import { keepable } from '../../core/policy.ts'
import type { Status } from '../../core/status.ts'
import type { Ticks } from './file-ticks.ts'

/** What the user has changed in an editor. Whatever is absent follows the original, the composer and the settings. */
export interface Changes {
  text?: string
  /** Indexes among the original's attachments. */
  removed?: number[]
  added?: File[]
  model?: ModelChoice
  archive?: boolean
  restoreFiles?: boolean
  ticks?: Ticks
}

export const hasAny = ({ text, model, archive, restoreFiles, ticks, removed, added }: Changes): boolean =>
  [text, model, archive, restoreFiles, ticks, removed?.[0], added?.[0]].some(value => value !== undefined)

export const typeOf = (file: File, status: Status | undefined): Attachment['type'] =>
  status?.limits.mediaTypes.includes(file.type) ? 'image' : 'file'

/** The indexes of the attachments that an edit sends again. */
export const keptOf = (status: Status | undefined, attachments: Attachment[], { removed }: Changes): number[] =>
  (status?.config ? keepable(status.config, attachments) : [...attachments.keys()]).filter(
    index => !removed?.includes(index),
  )

/** Whether the config keeps an edit from sending one of them again. */
export const dropsAny = (status: Status | undefined, attachments: Attachment[]): boolean =>
  keptOf(status, attachments, {}).length < attachments.length
