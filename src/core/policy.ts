// What the config and the limits allow. The host enforces these rules; the browser asks them to draw itself.
import type { Config } from './config.ts'
import { failure, type Failure } from './failure.ts'
import type { Attachment } from './log/log.ts'
import type { RewriteKind } from './versions/version.ts'

export const MAX_TEXT_BYTES = 8 * 1024 * 1024

export type MessageClass = 'first' | 'followUp' | 'steering'

export interface AttachmentLimits {
  maxImageBytes: number
  maxImagesPerMessage: number
  maxMessageImageBytes: number
  mediaTypes: readonly string[]
  /** Whether this DSH has file attachments. */
  files: boolean
}

export interface EditSubject {
  messageClass: MessageClass
  attachments: readonly Attachment[]
  subagent: boolean
  working: boolean
}

/** An attachment, stored or not, as far as the limits care. */
export interface SizedAttachment {
  type: Attachment['type']
  bytes: number
  mediaType?: string
}

const ruleFor = (config: Config, type: Attachment['type']): string =>
  type === 'image' ? config.attachments.images : config.attachments.files

export function whyNotEditable(config: Config, subject: EditSubject): Failure | undefined {
  if (subject.subagent) return failure('subagent')
  if (!config.editable[subject.messageClass]) return failure('not-editable', `editable.${subject.messageClass}`)
  if (subject.working && !config.editable.whileRunning) return failure('not-editable', 'editable.whileRunning')
  const blocked = subject.attachments.find(({ type }) => ruleFor(config, type) === 'block')
  return blocked && failure('not-editable', `attachments.${blocked.type}s`)
}

export interface RewriteSubject extends Pick<EditSubject, 'subagent' | 'working'> {
  kind: RewriteKind
  /** Whether the session itself is still writing its history. */
  hasTurn: boolean
}

export function whyNotRewritable(
  config: Config,
  gaps: readonly string[],
  subject: RewriteSubject,
): Failure | undefined {
  if (subject.subagent) return failure('subagent')
  if (!config.editable.replies) return failure('not-editable', 'editable.replies')
  if (subject.working && !config.editable.whileRunning) return failure('not-editable', 'editable.whileRunning')
  // A redo only cuts a log, as an edit does.
  if (subject.kind === 'redo') return undefined
  if (gaps.includes('rewriting')) return failure('cannot-rewrite')
  return subject.hasTurn ? failure('turn-running') : undefined
}

/** The indexes of the attachments that an edit may carry over. */
export const keepable = (config: Config, attachments: readonly Attachment[]): number[] =>
  attachments.flatMap(({ type }, index) => (ruleFor(config, type) === 'keep' ? index : []))

export const canAdd = (config: Config, limits: AttachmentLimits, type: Attachment['type']): boolean =>
  config.attachments.allowAdding && ruleFor(config, type) === 'keep' && (type === 'image' || limits.files)

const mebibytes = (bytes: number): string => `${Number((bytes / 2 ** 20).toFixed(1))} MiB`

export function whyNotAttachable(
  config: Config,
  limits: AttachmentLimits,
  kept: readonly Attachment[],
  added: readonly SizedAttachment[],
): Failure | undefined {
  for (const { type, bytes, mediaType = '' } of added) {
    const unsupported = type === 'image' ? !limits.mediaTypes.includes(mediaType) : !limits.files
    if (unsupported) return failure('unsupported-type', limits.mediaTypes.join(', '))
    if (!canAdd(config, limits, type)) return failure('adding-off')
    if (type === 'image' && bytes > limits.maxImageBytes)
      return failure('image-too-large', mebibytes(limits.maxImageBytes))
  }
  const all = [...kept.map(({ type, attachment }) => ({ type, bytes: attachment.bytes })), ...added]
  const images = all.filter(({ type }) => type === 'image')
  if (images.length > limits.maxImagesPerMessage) return failure('too-many-images', `${limits.maxImagesPerMessage}`)
  const total = images.reduce((sum, { bytes }) => sum + bytes, 0)
  return total > limits.maxMessageImageBytes
    ? failure('images-too-large', mebibytes(limits.maxMessageImageBytes))
    : undefined
}

export function whyNotSendable(text: string, attachmentCount: number): Failure | undefined {
  if (attachmentCount === 0 && text.trim() === '') return failure('empty')
  return new TextEncoder().encode(text).length > MAX_TEXT_BYTES
    ? failure('text-too-long', mebibytes(MAX_TEXT_BYTES))
    : undefined
}
