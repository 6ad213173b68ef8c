// Checks the files that the user adds, one by one, so that a bad one is named at once and the rest stay.
import type { Attachment } from '../../core/log/log.ts'
import { canAdd, whyNotAttachable } from '../../core/policy.ts'
import type { Status } from '../../core/status.ts'
import { typeOf } from '../state/changes.ts'
import { explain, t } from '../text/index.ts'

export type Refusal = { name: string; reason: string }

/** A browser goes by a file's name, and DSH refuses an image that is not of the type it claims. */
const SIGNATURES = { 'image/png': /^.PNG/, 'image/jpeg': /^ÿØÿ/, 'image/gif': /^GIF8/, 'image/webp': /^RIFF.{4}WEBP/s }

/** For the file picker. Undefined if nothing can be added. */
export function acceptedTypes(status: Status | undefined): string | undefined {
  if (!status?.config) return undefined
  if (canAdd(status.config, status.limits, 'file')) return ''
  return canAdd(status.config, status.limits, 'image') ? status.limits.mediaTypes.join() : undefined
}

export function whyNotAdded(status: Status | undefined, kept: Attachment[], added: File[]): string | undefined {
  if (!status?.config) return t('adding-off')
  const sized = added.map(file => ({ type: typeOf(file, status), bytes: file.size, mediaType: file.type }))
  return explain(whyNotAttachable(status.config, status.limits, kept, sized))
}

/** A copy that holds its bytes, since a picked file only points at the disk. Or else why there is none. */
export async function readPicked(picked: File, status: Status | undefined): Promise<File | string> {
  const bytes = await picked.arrayBuffer().catch(() => undefined)
  if (!bytes) return t('unreadable')
  if (typeOf(picked, status) === 'file') return new File([bytes], picked.name, { type: picked.type })

  const start = String.fromCharCode(...new Uint8Array(bytes.slice(0, 12)))
  const [type = picked.type] = Object.entries(SIGNATURES).find(([, signature]) => signature.test(start)) ?? []
  const file = new File([bytes], picked.name, { type })
  const image = await createImageBitmap(file).catch(() => undefined)
  image?.close()
  return image ? file : t('notAnImage')
}

/** One sentence for all the files that share a reason. */
export const describeRefusals = (refusals: Refusal[]): string =>
  [...Map.groupBy(refusals, refusal => refusal.reason)]
    .map(([reason, files]) => `${t('notAdded', files.map(file => file.name).join(', '))} ${reason}`)
    .join(' ')
