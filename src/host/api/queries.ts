// The answers that change nothing. They take no lock, so an operation under way holds none of them up.
import type { ArchivedSession, Conversation } from '../../core/replies.ts'
import { outlineOf } from '../../core/versions/outline.ts'
import { VersionTree } from '../../core/versions/tree.ts'
import { hiddenIn, isRewrite } from '../../core/versions/version.ts'
import type { Rows } from '../engine/rows.ts'
import { statusOf, type Plugin } from '../plugin.ts'
import type { ListedVersion } from './chat-edit.ts'

export function conversation(plugin: Plugin, rows: Rows, sessionId: string): Conversation {
  const { conversations, catalog, handbacks } = plugin.store
  const id = conversations.of(sessionId)
  const { head, revision } = conversations.state(id)
  const { hide, waiting } = rows.plan(id)
  return {
    id,
    revision,
    status: statusOf(plugin),
    head,
    versions: conversations.versionsIn(id),
    labels: catalog.labelsIn(id),
    handbacks: handbacks.waitingIn(id),
    leaving: [...hide, ...waiting],
    destination: rows.destinationOf(sessionId),
  }
}

export async function listVersions(
  { host, store }: Plugin,
  sessionId: string,
  withHidden: boolean,
): Promise<ListedVersion[]> {
  const conversation = store.conversations.of(sessionId)
  const [versions, labels] = [store.conversations.versionsIn(conversation), store.catalog.labelsIn(conversation)]
  if (versions.length === 0) return []
  const promptedAt = await host.promptedAt(store.conversations.sessionsOf(conversation))
  const tree = new VersionTree(versions, session => promptedAt.get(session), hiddenIn(labels))
  const rows = outlineOf(tree, sessionId, withHidden)
  return rows.map(({ version: { id, kind, detail, excerpt, model, time }, session, ...place }) => ({
    messageId: id,
    ...(isRewrite(kind) && { kind, detail }),
    sessionId: session,
    ...place,
    excerpt,
    model,
    time,
    ...labels[id],
  }))
}

/** It reads no session, so it works on a DSH that the plugin cannot edit on. */
export function listArchived({ host, store }: Plugin): ArchivedSession[] {
  const known = store.conversations.describeSessions()
  const mayBeOurs = store.isIncomplete()
  return host
    .archivedIds()
    .map(sessionId => {
      const { conversation: id = sessionId, head = id, excerpt = '', time = 0 } = known.get(sessionId) ?? {}
      const isOurs = mayBeOurs || known.has(sessionId) || store.markOf(sessionId) === 'left'
      return { sessionId, conversation: id, head, prompt: excerpt, time, isOurs }
    })
    .sort((one, other) => Number(other.isOurs) - Number(one.isOurs) || other.time - one.time)
}
