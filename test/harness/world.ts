// One real DSH with the built plugin, a stub model and a browser, shared by the tests of a file.
import { afterAll, afterEach, beforeAll } from 'vitest'
import { launchBrowser, openTab } from './browser.ts'
import { createDsh, projectRoot } from './dsh.ts'
import { sessionsOf, until } from './sessions.ts'
import { startStubModel } from './stub-model.ts'

/**
 * `plugins` are further folders to install, and `rows` further rows of the profile's patch.
 * `install` replaces the usual install, which links this checkout.
 */
export function useWorld({
  plugins = [],
  rows = [],
  install = dsh => dsh.plugin('add', projectRoot, ...plugins),
} = {}) {
  let browser
  let contexts = []
  let configured = false

  const world = {
    /** Calls one of the plugin's endpoints as the browser does. Gives its `{ ok, … }` result. */
    call: (method, payload) => world.dsh.call('/chat-edit', method, payload),

    /** Edits the typed message at `index` through the endpoint. */
    async edit(sessionId, index, text, extra) {
      const { seq } = (await world.sessions.typed(sessionId)).at(index)
      return world.call('edit', { requestId: crypto.randomUUID(), sessionId, seq, text, ...extra })
    },

    /** The model request whose newest prompt is `text`, once it has come. */
    request: text => until(() => world.model.requests.findLast(request => request.prompts.at(-1) === text)),

    /** Changes the plugin's config in the running DSH, until the test ends. It must differ from the one in force. */
    async configure(config) {
      const status = () => world.call('status').then(JSON.stringify, () => undefined)
      const before = await status()
      await world.dsh.writePatch(config ? [...rows, { id: 'chat-edit', config }] : rows)
      await until(async () => ![before, undefined].includes(await status()))
      configured = config !== undefined
    },

    /** Opens a session in a browser of its own, with Playwright's context `options`. */
    async open(sessionId, options) {
      browser ??= await launchBrowser()
      const context = await browser.newContext({ locale: 'en-US', viewport: { width: 1200, height: 800 }, ...options })
      contexts.push(context)
      return openTab(context, world.dsh, sessionId)
    },
  }

  beforeAll(async () => {
    world.model = await startStubModel()
    world.dsh = await createDsh({ modelUrl: world.model.url })
    world.sessions = sessionsOf(world.dsh)
    await install(world.dsh)
    await world.dsh.writePatch(rows)
    await world.dsh.start()
  })

  afterEach(async () => {
    await Promise.all(contexts.map(context => context.close()))
    contexts = []
    world.model.release()
    if (configured) await world.configure(undefined)
    world.model.requests.length = 0
  })

  afterAll(async () => {
    await browser?.close()
    await world.dsh?.remove()
    world.model?.close()
  })

  return world
}
