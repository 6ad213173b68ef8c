// The answers that are read from a session's log.
import type { MessageRequest, RequestOf } from '../../core/endpoints.ts'
import { attachmentNames } from '../../core/log/content.ts'
import { answerTo, promptsIn, type Prompt } from '../../core/log/prompts.ts'
import type { Exchange, ListedMessage } from '../../core/replies.ts'
import { versionIdOf } from '../../core/versions/version.ts'
import type { SessionLog } from '../dsh/port.ts'
import { findTarget, readSession, seqNamed } from '../operations/target.ts'
import { hasTurn, type Plugin } from '../plugin.ts'

export const promptsOf = (plugin: Plugin, { id, events }: SessionLog): Prompt[] =>
  promptsIn(events, hasTurn(plugin, id))

export async function exchange(plugin: Plugin, request: MessageRequest): Promise<Exchange> {
  const { source, cut, message } = await findTarget(plugin.host, request)
  const { sent, kind, message: own } = plugin.store.conversations.versionOf(source.id) ?? {}
  // What sets a redo apart is in the turn that it began.
  const redone = kind === 'redo' && sent && own?.id === versionIdOf(message.id, source.id)
  const from = redone ? Math.max(cut.seq, seqNamed(source.events, { sessionId: source.id, messageId: sent })) : cut.seq
  return {
    prompt: message.text,
    attachments: attachmentNames(message.attachments),
    ...answerTo(source.events, from, hasTurn(plugin, source.id) ? Date.now() : undefined),
  }
}

export async function listMessages(
  plugin: Plugin,
  { sessionId, limit }: RequestOf<'messages'>,
): Promise<ListedMessage[]> {
  return promptsOf(plugin, await readSession(plugin.host, sessionId))
    .map(({ id, time, text, attachments }, index) => ({ id, number: index + 1, time, text, attachments }))
    .reverse()
    .slice(0, limit)
}
