// Turns a draft into the request for an edit.
import { failure, reasonOf, type Result } from '../../core/failure.ts'
import type { Attachment } from '../../core/log/log.ts'
import type { EditReply, TypedMessage, Upload } from '../../core/protocol.ts'
import type { Base } from '../base.ts'
import { keptOf, typeOf, type Draft } from './draft.ts'

function toUpload(file: File, type: Attachment['type']): Promise<Upload> {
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

export async function postEdit(
  { ask, status }: Base,
  sessionId: string,
  { seq, attachments }: TypedMessage,
  draft: Draft,
  requestId: string,
): Promise<Result<EditReply>> {
  const { text, model, archive, added: files = [] } = draft
  try {
    const uploads = files.map(file => toUpload(file, typeOf(file, status()?.limits.mediaTypes ?? [])))
    // With nothing to read, the request leaves before the page is redrawn.
    const added = uploads.length > 0 ? await Promise.all(uploads) : []
    const keep = keptOf(status(), attachments, draft)
    const { timeZone } = Intl.DateTimeFormat().resolvedOptions()
    return await ask('edit', { requestId, sessionId, seq, text, keep, added, model, archive, timeZone })
  } catch (error) {
    return failure('attachment-refused', reasonOf(error))
  }
}
