// Makes and inspects sessions through DSH's own API, never through the plugin.
import { mkdir } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'

/** Resolves to the first truthy result of `probe`. */
export async function until(probe, timeout = 30_000) {
  for (const deadline = Date.now() + timeout; Date.now() < deadline; await delay(15)) {
    const value = await probe()
    if (value) return value
  }
  throw new Error(`Timed out waiting for ${probe}`)
}

const toContent = prompt => (typeof prompt === 'string' ? [{ type: 'text', text: prompt }] : prompt)

export function sessionsOf(dsh) {
  const sessions = {
    /** A conversation in a workspace of its own, with each prompt answered. */
    async create(...prompts) {
      const path = join(dsh.workspace, `project-${crypto.randomUUID().slice(0, 8)}`)
      await mkdir(path)
      const { workspace } = await dsh.api('workspace.create', { path })
      const { sessionId } = await dsh.api('session.create', { workspaceId: workspace.workspaceId })
      for (const prompt of prompts) await sessions.say(sessionId, prompt)
      return { id: sessionId, path, name: basename(path), workspaceId: workspace.workspaceId }
    },

    /** Sends a prompt (text, or DSH's content parts) and does not wait for the reply. */
    prompt: (sessionId, prompt, mode = 'queue') =>
      dsh.api('session.prompt', { sessionId, mode, content: toContent(prompt) }),

    async say(sessionId, prompt) {
      await sessions.prompt(sessionId, prompt)
      await sessions.idle(sessionId)
    },

    /** Runs a slash command as the composer does. */
    command: (sessionId, line) => dsh.api('commands/execute', { args: { agentId: sessionId, line, images: [] } }),

    summary: async sessionId => (await dsh.api('session.list')).items.find(item => item.sessionId === sessionId),

    idle: sessionId => until(async () => (await sessions.summary(sessionId))?.running === false),

    history: sessionId => dsh.api('session.history', { sessionId, maxMessages: 100_000 }),

    events: async sessionId => (await sessions.history(sessionId)).events.map(entry => entry.event),

    /** The messages that the user typed, as `{ seq, id, text, content }`. */
    async typed(sessionId) {
      const events = await sessions.events(sessionId)
      return events
        .filter(({ type, data }) => type === 'user/message' && data.source.kind === 'user')
        .map(({ seq, data: { id, content } }) => ({
          seq,
          id,
          content,
          text: content.map(block => block.text ?? '').join(''),
        }))
    },

    /** The model's answer in each step, as `{ seq, id, text }`. */
    async replies(sessionId) {
      const events = (await sessions.events(sessionId)).filter(({ type }) => type === 'assistant/message')
      return events.map(({ seq, data: { message } }) => ({
        seq,
        id: message.id,
        text: message.content.map(block => (block.type === 'text' ? block.text : '')).join(''),
      }))
    },

    /** The sessions of a conversation's workspace: `all` of them, and those with a sidebar row. */
    async rows({ workspaceId }) {
      const { items, archivedSessionIds } = await dsh.api('workspace.list')
      const all = items.find(item => item.workspaceId === workspaceId).sessionIds
      return { all, visible: all.filter(id => !archivedSessionIds.includes(id)) }
    },
  }
  return sessions
}
