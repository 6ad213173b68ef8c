// Builds the message that an edit sends, and refuses one that DSH or the model would not take.
import { randomUUID } from 'node:crypto'
import type { EditOptions, Upload } from '../../core/endpoints.ts'
import { reasonOf } from '../../core/failure.ts'
import { editContent, hasImage } from '../../core/log/content.ts'
import type { Boundary } from '../../core/log/cut.ts'
import { modelHistory, skim, type Attachment, type Message, type ModelChoice } from '../../core/log/log.ts'
import { keepable, whyNotAttachable, whyNotSendable } from '../../core/policy.ts'
import type { Host, SessionLog } from '../dsh/port.ts'
import { refuse, refuseAs, refuseIf } from '../refusal.ts'
import type { PlannedEdit } from './edit-plan.ts'

export async function editedMessage(host: Host, planned: PlannedEdit, options: EditOptions): Promise<Message> {
  const { cut, message, config, plan } = planned
  const { text = message.text, added = [], model = plan.model } = options
  const source = typedSource(options.timeZone, cut.message)

  if (options.keep?.some(index => index >= message.attachments.length))
    refuse('bad-request', 'request/keep names no attachment')
  const keep = keepable(config, message.attachments).filter(index => options.keep?.includes(index) ?? true)
  const kept = message.attachments.filter((_, index) => keep.includes(index))
  const sized = added.map(upload => ({ ...upload, bytes: Buffer.byteLength(upload.data, 'base64') }))
  refuseIf(
    whyNotSendable(text, kept.length + added.length) ?? whyNotAttachable(config, plan.status.limits, kept, sized),
  )
  // Node would skip what is not base64, and store a file that differs from the one that was meant.
  if (added.some(({ data }) => !/^[A-Za-z0-9+/]*={0,2}$/.test(data)))
    refuse('bad-request', 'request/added/data is not base64')

  await checkModel(
    host,
    planned,
    model,
    [...kept, ...added].some(({ type }) => type === 'image'),
  )
  await host.checkMentions(text).catch(refuseAs('bad-mention'))

  const saved = await Promise.all(added.map(upload => save(host, upload)))
  return {
    id: randomUUID(),
    role: 'user',
    content: editContent(cut.message.content, { text, keep, added: saved }),
    source,
  }
}

/** Without a time zone, it takes that of an earlier message. */
export function typedSource(timeZone: string | undefined, earlier: Message): Message['source'] {
  const clientTimeZone = timeZone === undefined ? earlier.source.clientTimeZone : canonicalZone(timeZone)
  return { kind: 'user', rpcId: randomUUID(), ...(clientTimeZone && { clientTimeZone }) }
}

/** DSH puts the zone in front of the model, and fails a turn whose zone is not a canonical one. */
function canonicalZone(timeZone: string): string {
  try {
    return new Intl.DateTimeFormat('en-US', { timeZone }).resolvedOptions().timeZone
  } catch {
    return refuse('bad-request', 'request/timeZone is not a time zone')
  }
}

export async function checkModel(
  host: Host,
  { source, cut }: { source: SessionLog; cut: Boundary },
  model: ModelChoice,
  sendsImage: boolean,
): Promise<void> {
  if (await host.takesImages(model).catch(refuseAs('model-unavailable'))) return
  const { models } = await host.composerSettings(source.id)
  const listed = models.find(option => option.provider === model.provider && option.model === model.model)
  const name = listed?.name ?? model.model
  if (!host.omitsHistoryImages()) {
    const history = [...modelHistory(skim(source.events, 0, cut.length)), ...cut.putBack]
    if (history.some(({ content }) => hasImage(content))) refuse('no-history-images', name)
  }
  if (sendsImage) refuse('no-images', name)
}

const save = (host: Host, upload: Upload): Promise<Attachment> =>
  host.saveUpload(upload).catch(error => refuse('attachment-refused', `${upload.name} (${reasonOf(error)})`))
