// The answers that change nothing.
import { textOf } from '../core/log/content.ts'
import { restOfTurn, skim } from '../core/log/log.ts'
import { outlineOf } from '../core/versions/outline.ts'
import type { ArchivedOriginal, Exchange, Handback, MessageRequest, Preview } from '../core/protocol.ts'
import { VersionTree } from '../core/versions/tree.ts'
import type { ListedVersion } from './chat-edit.ts'
import { workingVersions, type Plugin } from './plugin.ts'
import { findEditable, findTarget } from './target.ts'

export async function preview(plugin: Plugin, request: MessageRequest): Promise<Preview> {
  const { source, cut, message, status, model, models, plan } = await findEditable(plugin, request)
  const working = workingVersions(plugin, source.id).length > 0
  const ranTools = skim(source.events, cut.seq).some(event => event.type === 'tool/call')
  return { ...message, status, model, models, working, plan, ranTools }
}

export async function exchange({ host }: Plugin, request: MessageRequest): Promise<Exchange> {
  const { source, cut, message } = await findTarget(host, request)
  const rest = restOfTurn(source.events, cut.seq)
  const replies = rest.flatMap(
    event => (event.type === 'assistant/message' && textOf(event.data.message.content)) || [],
  )
  return {
    prompt: message.text,
    attachments: message.attachments.map(({ type, attachment }) => attachment.name ?? type),
    reply: replies.join('\n\n'),
    toolCalls: rest.filter(event => event.type === 'tool/call').length,
  }
}

export function handbacks({ store }: Plugin, sessionId: string): Handback[] {
  return store
    .unfinishedIn(sessionId)
    .filter(record => record.state !== 'pending')
    .map(record => ({ id: record.session, messages: record.queue }))
}

export async function listVersions({ host, store }: Plugin, sessionId: string): Promise<ListedVersion[]> {
  const edits = store.lineage.editsOf(sessionId)
  if (edits.length === 0) return []
  const promptedAt = new Map((await host.listSessions()).map(session => [session.id, session.promptedAt]))
  const tree = new VersionTree(edits, session => promptedAt.get(session))
  return outlineOf(tree, sessionId).map(({ version: { id, excerpt, model, time }, session, ...place }) => ({
    messageId: id,
    sessionId: session,
    ...place,
    excerpt,
    model,
    time,
  }))
}

/** Newest first. It reads no session, so it works on a DSH that the plugin cannot edit on. */
export function listArchived({ host, store }: Plugin): ArchivedOriginal[] {
  const { lineage } = store
  return host
    .archivedIds()
    .filter(sessionId => store.answersFor(sessionId))
    .map(sessionId => {
      const facts = lineage.editThatMade(sessionId)?.message ?? lineage.editsFrom(sessionId)[0]?.replaced
      return {
        sessionId,
        conversation: lineage.rootOf(sessionId),
        prompt: facts?.excerpt ?? '',
        time: facts?.time ?? 0,
      }
    })
    .sort((one, other) => other.time - one.time)
}
