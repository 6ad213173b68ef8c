// Gathers a conversation from its logs, for core/versions/export.ts to write.
import type { RequestOf } from '../../core/endpoints.ts'
import { repliesIn } from '../../core/log/log.ts'
import { replyText } from '../../core/log/prompts.ts'
import { isCorrected } from '../../core/log/rewrite/marks.ts'
import { titleOf } from '../../core/log/settings.ts'
import { callsIn } from '../../core/log/tools.ts'
import type { ExportedFile } from '../../core/replies.ts'
import { treeAsMarkdown, versionAsMarkdown } from '../../core/versions/export.ts'
import type { ExportedMessage, ExportedTree, ExportedVersion } from '../../core/versions/export.ts'
import { VersionTree } from '../../core/versions/tree.ts'
import { messageIdOf } from '../../core/versions/version.ts'
import type { SessionLog } from '../dsh/port.ts'
import { readSession } from '../operations/target.ts'
import type { Plugin } from '../plugin.ts'
import { promptsOf } from './transcript.ts'

const FILE_NAME_LENGTH = 60

export async function exportConversation(
  plugin: Plugin,
  { sessionId, as }: RequestOf<'export'>,
): Promise<ExportedFile> {
  const { host, store } = plugin
  const conversation = store.conversations.of(sessionId)
  const made = store.conversations.versionsIn(conversation)
  const labels = store.catalog.labelsIn(conversation)
  const replaces = new Map(made.map(({ message, replaced }) => [message.id, messageIdOf(replaced.id)]))
  const versionTree = new VersionTree(made, () => undefined)
  const versionIdIn = ({ id }: SessionLog, messageId: string): string => versionTree.versionIn(id, messageId)?.id ?? ''

  const messagesIn = (log: SessionLog, from: number): ExportedMessage[] =>
    promptsOf(plugin, log)
      .slice(from)
      .map(({ id, time, text, events, ...facts }) => ({
        id,
        replaces: replaces.get(versionIdIn(log, id)),
        ...labels[versionIdIn(log, id)],
        time: new Date(time).toISOString(),
        prompt: text,
        ...facts,
        reply: replyText(events),
        ...(repliesIn(events).some(reply => isCorrected(reply.id)) && { corrected: true }),
        toolCalls: callsIn(events).length,
      }))

  const asked = await readSession(host, sessionId)
  const title = titleOf(asked.events)?.text ?? 'Conversation'
  const stem = [...title.replace(/[^\p{L}\p{N}]+/gu, ' ').trim()].slice(0, FILE_NAME_LENGTH).join('') || 'Conversation'
  if (as === 'markdown') return { name: `${stem}.md`, content: versionAsMarkdown(title, messagesIn(asked, 0)) }

  const versions = new Map<string | null, ExportedVersion>()
  const original = { session: conversation, source: null, kind: 'original', position: 0 } as const
  for (const { session, source, kind, position } of [original, ...made]) {
    const log = await host.readLog(session).catch(() => undefined)
    // A version whose source is gone has to bring the earlier messages itself.
    const inherited = versions.get(source)?.messages ? position : 0
    const messages = log ? messagesIn(log, inherited) : null
    versions.set(session, { sessionId: session, source, kind, inherited, messages })
  }
  const { head } = store.conversations.state(conversation)
  const tree: ExportedTree = { format: 1, title, head, versions: [...versions.values()] }
  return as === 'all-json'
    ? { name: `${stem} (all versions).json`, content: `${JSON.stringify(tree, null, 2)}\n` }
    : { name: `${stem} (all versions).md`, content: treeAsMarkdown(tree) }
}
