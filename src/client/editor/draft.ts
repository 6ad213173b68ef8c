import type { Attachment, ModelChoice } from '../../core/log.ts'
import type { Upload } from '../../core/protocol.ts'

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

export function toUpload(file: File, type: Attachment['type']): Promise<Upload> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader()
    reader.onerror = () => reject(reader.error)
    reader.onload = () => {
      const url = String(reader.result)
      resolve({ type, name: file.name, mediaType: file.type, data: url.slice(url.lastIndexOf(',') + 1) })
    }
    reader.readAsDataURL(file)
  })
}
