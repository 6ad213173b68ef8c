// One real DSH with the probe, a stub model and a browser, for the length of one measurement.
import { join } from 'node:path'
import { launchBrowser, openTab } from '../harness/browser.ts'
import { createDsh, projectRoot } from '../harness/dsh.ts'
import { RED } from '../harness/images.ts'
import { sessionsOf, until } from '../harness/sessions.ts'
import { startStubModel } from '../harness/stub-model.ts'
import { promptOf } from './probe/long-log.ts'
import { equip } from './stopwatch.ts'

const long = (turn, tags = '') => `${promptOf(turn)} [long] ${tags}`.trim()

/** The real turns that a conversation of each kind repeats. */
const PROMPTS = {
  plain: [long(1), long(2), long(3)],
  mixed: [
    long(1),
    [RED, { type: 'text', text: long(2, '[think]') }],
    long(3, '[think] [call bash {"command":"seq 200","description":"Count to two hundred"}]'),
    [RED, { type: 'text', text: long(4) }],
    long(5, '[think]'),
  ],
}

export const KINDS = Object.keys(PROMPTS)

/** Runs `work` with a fresh DSH, so that no measurement pays for the heap of another. */
export async function withLab(work, { plugin = true } = {}) {
  const model = await startStubModel()
  const dsh = await createDsh({ modelUrl: model.url })
  const browser = await launchBrowser()
  const sessions = sessionsOf(dsh)
  const patterns = {}

  const lab = {
    dsh,
    model,
    sessions,
    probe: (method, payload) => dsh.call('/bench', method, payload),
    service: (method, argument) => lab.probe('service', { method, argument }),

    /** Plugins come up after DSH prints its address. */
    ready: () => until(() => (plugin ? lab.service('listArchived') : lab.probe('marks')).catch(() => false), 120_000),

    /** The real session whose turns a kind of conversation repeats. */
    pattern: async kind => (patterns[kind] ??= (await sessions.create(...PROMPTS[kind])).id),

    /** A loaded session, and in `target` its last message but one. */
    async conversation(kind, turns, title = `${turns} turns`) {
      const id = await lab.probe('lengthen', { from: await lab.pattern(kind), turns })
      await dsh.api('session.rename', { sessionId: id, title })
      const [before, target] = await lab.probe('lastTyped', { sessionId: id, count: 3 })
      return { id, title, turns, before, target: { ...target, text: promptOf(turns - 1) }, last: promptOf(turns) }
    },

    /** The model request whose newest prompt is `text`. It is forgotten, since a long one is megabytes. */
    async request(text) {
      const request = await until(() => model.requests.find(({ prompts }) => prompts.at(-1) === text), 300_000)
      model.requests.length = 0
      return request
    },

    /** Lets the reply to a `[silent]` prompt stream, and waits for its end. */
    async finish(sessionId) {
      model.release()
      await lab.probe('idle', { sessionId })
    },

    async open(sessionId) {
      const context = await browser.newContext({ locale: 'en-US', viewport: { width: 1200, height: 800 } })
      const tab = await equip(await openTab(context, dsh, sessionId))
      // DSH lists every session first, which can take minutes for 10,000 on a busy machine.
      await tab.messages.first().waitFor({ timeout: 300_000 })
      if (plugin) await tab.button('Edit message').first().waitFor()
      return tab
    },
  }

  try {
    await dsh.plugin('add', join(import.meta.dirname, 'probe'), ...(plugin ? [projectRoot] : []))
    await dsh.writePatch([])
    await dsh.start()
    await lab.ready()
    return await work(lab)
  } finally {
    await browser.close()
    await dsh.remove()
    model.close()
  }
}
