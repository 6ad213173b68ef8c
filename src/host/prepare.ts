// Steps 1 and 2 of an edit: check the request and find the cut. A refusal here has created and stopped nothing.
import { randomUUID } from 'node:crypto'
import { editContent, hasImage } from '../core/log/content.ts'
import { modelHistory, skim, type Message } from '../core/log/log.ts'
import { keepable, whyNotAttachable, whyNotSendable } from '../core/policy.ts'
import type { EditRequest } from '../core/protocol.ts'
import type { Plugin } from './plugin.ts'
import { refuse, refuseAs, refuseIf } from './refusal.ts'
import { findEditable, type EditableTarget } from './target.ts'

export interface PreparedEdit extends EditableTarget {
  edited: Message
}

/** DSH puts the zone in front of the model, and fails a turn whose zone is not a canonical one. */
function canonicalZone(timeZone: string): string {
  try {
    return new Intl.DateTimeFormat('en-US', { timeZone }).resolvedOptions().timeZone
  } catch {
    return refuse('bad-request', 'request/timeZone is not a time zone')
  }
}

export async function prepareEdit(plugin: Plugin, request: EditRequest): Promise<PreparedEdit> {
  const { host } = plugin
  const target = await findEditable(plugin, request)
  const { source, cut, message, config, status } = target
  const { text = message.text, added = [], model = target.model } = request
  const timeZone = request.timeZone === undefined ? cut.message.source.clientTimeZone : canonicalZone(request.timeZone)

  if (request.keep?.some(index => index >= message.attachments.length))
    refuse('bad-request', 'request/keep names no attachment')
  const keep = keepable(config, message.attachments).filter(index => request.keep?.includes(index) ?? true)
  const kept = message.attachments.filter((_, index) => keep.includes(index))
  const sized = added.map(upload => ({ ...upload, bytes: Buffer.byteLength(upload.data, 'base64') }))
  refuseIf(whyNotSendable(text, kept.length + added.length) ?? whyNotAttachable(config, status.limits, kept, sized))
  // Node would skip what is not base64, and store a file that differs from the one that was meant.
  if (added.some(({ data }) => !/^[A-Za-z0-9+/]*={0,2}$/.test(data)))
    refuse('bad-request', 'request/added/data is not base64')

  if (!(await host.takesImages(model).catch(refuseAs('model-unavailable')))) {
    const name =
      target.models.find(option => option.provider === model.provider && option.model === model.model)?.name ??
      model.model
    if (!host.omitsHistoryImages()) {
      const history = [...modelHistory(skim(source.events, 0, cut.length)), ...cut.putBack]
      if (history.some(({ content }) => hasImage(content))) refuse('no-history-images', name)
    }
    if ([...kept, ...added].some(({ type }) => type === 'image')) refuse('no-images', name)
  }

  const saved = await host.saveUploads(added).catch(refuseAs('attachment-refused'))
  const edited = {
    id: randomUUID(),
    role: 'user',
    content: editContent(cut.message.content, { text, keep, added: saved }),
    source: { kind: 'user', rpcId: randomUUID(), ...(timeZone && { clientTimeZone: timeZone }) },
  }
  return { ...target, model, edited }
}
