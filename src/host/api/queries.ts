// The answers that change nothing. They take no lock, so an operation under way holds none of them up.
import type { MessageRequest } from '../../core/endpoints.ts'
import { textOf } from '../../core/log/content.ts'
import { countToolCalls, repliesIn, restOfTurn } from '../../core/log/log.ts'
import type { ArchivedSession, Conversation, Exchange } from '../../core/replies.ts'
import { outlineOf } from '../../core/versions/outline.ts'
import { VersionTree } from '../../core/versions/tree.ts'
import type { Rows } from '../engine/rows.ts'
import { findTarget } from '../operations/target.ts'
import { statusOf, type Plugin } from '../plugin.ts'
import type { ListedVersion } from './chat-edit.ts'

export function conversation(plugin: Plugin, rows: Rows, sessionId: string): Conversation {
  const { conversations, handbacks } = plugin.store
  const id = conversations.of(sessionId)
  const { head, revision } = conversations.state(id)
  const { hide, waiting } = rows.plan(id)
  return {
    id,
    revision,
    status: statusOf(plugin),
    head,
    versions: conversations.versionsIn(id),
    handbacks: handbacks.waitingIn(id),
    leaving: [...hide, ...waiting],
    destination: rows.destinationOf(sessionId),
  }
}

export async function exchange({ host }: Plugin, request: MessageRequest): Promise<Exchange> {
  const { source, cut, message } = await findTarget(host, request)
  const rest = restOfTurn(source.events, cut.seq)
  return {
    prompt: message.text,
    attachments: message.attachments.map(({ type, attachment }) => attachment.name ?? type),
    reply: repliesIn(rest)
      .flatMap(({ content }) => textOf(content) || [])
      .join('\n\n'),
    toolCalls: countToolCalls(rest),
  }
}

export async function listVersions({ host, store }: Plugin, sessionId: string): Promise<ListedVersion[]> {
  const versions = store.conversations.versionsIn(store.conversations.of(sessionId))
  if (versions.length === 0) return []
  const promptedAt = new Map((await host.listSessions()).map(session => [session.id, session.promptedAt]))
  const tree = new VersionTree(versions, session => promptedAt.get(session))
  return outlineOf(tree, sessionId).map(({ version: { id, excerpt, model, time }, session, ...place }) => ({
    messageId: id,
    sessionId: session,
    ...place,
    excerpt,
    model,
    time,
  }))
}

/** It reads no session, so it works on a DSH that the plugin cannot edit on. */
export function listArchived({ host, store }: Plugin): ArchivedSession[] {
  const known = store.conversations.describeSessions()
  const mayBeOurs = store.isIncomplete()
  return host
    .archivedIds()
    .map(sessionId => {
      const { conversation: id = sessionId, excerpt = '', time = 0 } = known.get(sessionId) ?? {}
      const isOurs = mayBeOurs || known.has(sessionId) || store.markOf(sessionId) === 'left'
      return { sessionId, conversation: id, prompt: excerpt, time, isOurs }
    })
    .sort((one, other) => Number(other.isOurs) - Number(one.isOurs) || other.time - one.time)
}
