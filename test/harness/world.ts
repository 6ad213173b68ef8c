// One real DSH with the built plugin, a stub model and a browser, shared by the tests of a file.
import { afterAll, afterEach, beforeAll, expect } from 'vitest'
import { launchBrowser, openTab, pageErrors } from './browser.ts'
import { packageOnDsh02 } from './dsh-0.2/index.ts'
import { createDsh, projectRoot } from './dsh.ts'
import { sessionsOf, until } from './sessions.ts'
import { shortcutsFor } from './shortcuts.ts'
import { startStubModel } from './stub-model.ts'

/** Options for a test in e2e/edit, tabs or files, which `npm test` then repeats on the stand-in for 0.2. */
export const BOTH_LINES = { tags: ['both-lines'] }

/**
 * `plugins` are further folders to install, and `rows` further rows of the profile's patch.
 * `install` replaces the usual install, which links this checkout. `line: '0.2'` puts the stand-in for 0.2 around it.
 */
export function useWorld({
  plugins = [],
  rows = [],
  line = process.env.DSH_LINE ?? '0.1',
  install = async dsh => dsh.plugin('add', line === '0.2' ? await packageOnDsh02(dsh.folder) : projectRoot, ...plugins),
} = {}) {
  let browser
  let contexts = []
  let configured = false

  const world = {
    line,

    /** Calls one of the plugin's endpoints as the browser does. Gives its `{ ok, … }` result. */
    call: (method, payload) => world.dsh.call(line === '0.2' ? '/api/chat-edit' : '/chat-edit', method, payload),

    /** Overrides the plugin's row until `applied` holds. DSH misses a write that follows another closely, so it is repeated. */
    patchUntil: (override, applied) =>
      until(async () => {
        await world.dsh.writePatch(override ? [...rows, { id: 'chat-edit', ...override }] : rows)
        return until(applied, 1000).catch(() => false)
      }),

    /** Changes the plugin's config in the running DSH, until the test ends. It must differ from the one in force. */
    async configure(config) {
      const status = () => world.call('status').then(JSON.stringify, () => undefined)
      const before = await status()
      await world.patchUntil(config && { config }, async () => ![before, undefined].includes(await status()))
      configured = config !== undefined
    },

    /** Opens a session in a browser of its own, with Playwright's context `options`. `prepare` gets that first. */
    async open(sessionId, options, prepare) {
      browser ??= await launchBrowser()
      const context = await browser.newContext({ locale: 'en-US', viewport: { width: 1200, height: 800 }, ...options })
      contexts.push(context)
      await prepare?.(context)
      return openTab(context, world.dsh, sessionId)
    },
  }

  Object.assign(world, shortcutsFor(world))

  /** Keeps one test's requests out of the next. True once no turn runs. */
  async function endTurns() {
    world.model.release()
    // A test may leave DSH stopped.
    const { items } = await world.dsh.api('session.list').catch(() => ({ items: [] }))
    const running = items.filter(item => item.running && item.origin !== 'subagent')
    await Promise.all(running.map(({ sessionId }) => world.dsh.api('session.cancel', { sessionId })))
    return running.length === 0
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
    await until(endTurns)
    if (configured) await world.configure(undefined)
    world.model.requests.length = 0
    expect(pageErrors.splice(0), 'uncaught errors in a page').toEqual([])
  })

  afterAll(async () => {
    await browser?.close()
    await world.dsh?.remove()
    world.model?.close()
  })

  return world
}
