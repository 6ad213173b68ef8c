// The rule for sidebar rows, over many more histories than a real DSH could run. The host here is only a list of ids.
import * as fc from 'fast-check'
import { expect, it } from 'vitest'
import { parseConfig } from '../../src/core/config.ts'
import { Sidebar } from '../../src/host/sidebar.ts'
import { Store } from '../../src/host/store.ts'
import { createConversation, histories, SEEDED } from '../core/versions/conversation.ts'

async function createPlugin(archived, working) {
  const table = { entries: () => [], put: async () => {}, delete: async () => {} }
  const host = {
    archivedIds: () => [...archived],
    archive: async id => void archived.add(id),
    unarchive: async id => void archived.delete(id),
    isWorking: id => working.has(id),
    archiveObstacle: async id => (working.has(id) ? 'working' : undefined),
    readLog: async id => ({ id, events: [] }),
    openStorage: async () => ({ table: () => table }),
    carryPin: async () => {},
    carryTitle: async () => {},
    contract: () => ({ missing: [] }),
    limits() {},
    onArchiveChange() {},
    onWake() {},
    onReady() {},
  }
  return { host, store: await Store.open(host), config: parseConfig({}) }
}

it('leaves a row to the shown version and to those that work, and to no other', async () => {
  const holds = fc.asyncProperty(histories('say', 'edit', 'switch', 'work'), async history => {
    const [archived, working] = [new Set(), new Set()]
    const plugin = await createPlugin(archived, working)
    const sidebar = new Sidebar(plugin)
    const conversation = createConversation(plugin.store.lineage)
    conversation.work = pick => (pick % 2 ? working.add(conversation.shown) : working.clear())

    for (const [kind, pick] of history) {
      const from = conversation.shown
      conversation[kind](pick)
      if (conversation.shown === from) continue
      await sidebar.reveal(conversation.shown)
      await sidebar.arrive({ sessionId: conversation.shown, from })

      const visible = [...conversation.sessions.keys()].filter(id => !archived.has(id))
      expect(new Set(visible)).toEqual(new Set([conversation.shown, ...working]))
    }
  })

  await fc.assert(holds, SEEDED)
})
