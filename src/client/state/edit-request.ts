// Turns a draft into the request for an edit.
import type { RequestOf, Upload } from '../../core/endpoints.ts'
import { failure, type Result } from '../../core/failure.ts'
import type { ShownFile } from '../../core/files/types.ts'
import type { TypedMessage } from '../../core/replies.ts'
import type { Status } from '../../core/status.ts'
import type { RewriteKind } from '../../core/versions/version.ts'
import { keptOf, typeOf } from './changes.ts'
import type { Draft } from './saved/format.ts'

export interface Edit {
  sessionId: string
  message: Pick<TypedMessage, 'id' | 'seq' | 'attachments'>
  /** For a rewrite, `message` stands for the reply, turn or step, and has the id of its draft. */
  rewrite?: RewriteKind
  draft: Draft
  /** The ids of the work that the user was told would stop. */
  shown: string[]
  /** Given if files are to be restored. */
  shownFiles?: ShownFile[]
}

function toBase64(file: File): Promise<string | undefined> {
  return new Promise(resolve => {
    const reader = new FileReader()
    reader.onerror = () => resolve(undefined)
    reader.onload = () => resolve(String(reader.result).split(',').at(-1))
    reader.readAsDataURL(file)
  })
}

/** What an edit and a rewrite both ask. */
export function commonRequest({
  sessionId,
  message,
  draft,
  shown,
  shownFiles,
}: Edit): Omit<RequestOf<'rewrite'>, 'kind'> & { seq: number } {
  const { text, archive } = draft.changes
  const restore = shownFiles && { restoreFiles: true, shownFiles }
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions()
  return { requestId: draft.id, sessionId, seq: message.seq, text, archive, timeZone, shown, ...restore }
}

export async function readUploads(files: readonly File[], status: Status | undefined): Promise<Result<Upload[]>> {
  const uploads: Upload[] = []
  for (const file of files) {
    const data = await toBase64(file)
    if (data === undefined) return failure('attachment-unreadable', file.name)
    uploads.push({ type: typeOf(file, status), name: file.name, mediaType: file.type, data })
  }
  return { ok: true, value: uploads }
}

export function requestFor(edit: Edit, added: Upload[], status: Status | undefined): RequestOf<'edit'> {
  const { message, draft } = edit
  const keep = keptOf(status, message.attachments, draft.changes)
  return { ...commonRequest(edit), keep, added, model: draft.changes.model }
}
