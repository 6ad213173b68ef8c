// One suite for the fake page and for the real port in Chromium, so that what passes on the fake holds on DSH.
import { join } from 'node:path'
import { createRoot } from 'solid-js'
import { build } from 'vite'
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest'
import { browserBundle } from '../../scripts/client-build.ts'
import { FakeBrowser } from '../fakes/page-storage.ts'
import { createFakePage } from '../fakes/page.ts'
import { useFakeWorld } from '../fakes/plugin.ts'
import { GREEN } from '../harness/images.ts'
import { useWorld } from '../harness/world.ts'

// A tab runs `(page, ...values) => result` on its port. The function may be sent to Chromium, so it closes over nothing.

function onFake() {
  const { world } = useFakeWorld()

  async function open(sessionId) {
    const browser = Object.assign(new FakeBrowser(), { selection: sessionId })
    let page, heard, dispose
    async function load() {
      dispose?.()
      heard = []
      createRoot(end => {
        dispose = end
        page = createFakePage(world.dsh, browser, world.call)
        page.onShownArchived(session => heard.push({ archived: session }))
        page.onHostChange(change => heard.push({ changed: change.conversation }))
        page.onReconnect(() => heard.push('reconnected'))
      })
      await page.user.click(browser.selection)
    }
    onTestFinished(() => dispose())
    await load()
    return {
      run: async (use, ...values) => use(page, ...values),
      heard: async () => heard,
      type: async text => page.user.type(text),
      images: async () => page.images(page.shown()).length,
      failOlderHistory: async fails => void (page.failsToLoad = fails),
      async reloadAfter(meanwhile) {
        dispose()
        await meanwhile()
        await load()
      },
      async loseHostFor(meanwhile) {
        page.setOnline(false)
        await world.stop()
        await meanwhile()
        await world.start()
        page.setOnline(true)
      },
    }
  }
  return { world, open }
}

function onDsh() {
  const world = useWorld()
  let body
  beforeAll(async () => {
    const options = browserBundle('dsh-chat-edit', join(import.meta.dirname, 'page-probe.ts')).build
    const [{ output }] = await build({ configFile: false, logLevel: 'error', build: { ...options, write: false } })
    body = output[0].code
  })

  async function open(sessionId) {
    const serveProbe = context =>
      context.route('**/plugins/dsh-chat-edit/client.js*', route =>
        route.fulfill({ contentType: 'text/javascript', body }),
      )
    const tab = await world.open(sessionId, {}, serveProbe)
    const { page } = tab
    await page.waitForFunction('window.probe?.page.shown()')
    return {
      run: (use, ...values) => page.evaluate(`(${use})(probe.page, ...${JSON.stringify(values)})`),
      heard: () => page.evaluate('probe.heard'),
      type: text =>
        tab.composer.evaluate(box => (box.focus(), box.select())).then(() => page.keyboard.insertText(text)),
      images: () => page.locator('[data-composer-seat] img').count(),
      failOlderHistory: fails =>
        fails ? page.route('**/session.history', route => route.abort()) : page.unroute('**/session.history'),
      async reloadAfter(meanwhile) {
        await page.goto(new URL('/plugins/dsh-chat-edit/client.js', world.dsh.url).href)
        await meanwhile()
        await page.goto(world.dsh.url)
        await page.waitForFunction('window.probe')
      },
      async loseHostFor(meanwhile) {
        await page.evaluate('probe.heard.length = 0')
        await world.dsh.stop()
        await meanwhile()
        await world.dsh.start()
      },
    }
  }
  return { world, open }
}

describe.each([
  ['the fake page', onFake],
  ['the page of DSH', onDsh],
])('%s', (_, use) => {
  const { world, open } = use()
  const archive = sessionId => world.dsh.api('workspace.archiveSession', { sessionId })
  const shown = tab => tab.run(page => page.shown())
  const show = (tab, id) => tab.run((page, to) => page.open(to), id)
  const textOf = (tab, id) => tab.run((page, of) => page.composer(of).text(), id)
  const clear = (tab, id) => tab.run((page, of) => page.composer(of).clearText(), id)

  it('lists, loads and opens sessions, and tells of the one on screen being archived', async () => {
    const first = await world.sessions.create('one')
    const tab = await open(first.id)
    const count = await tab.run(page => page.sessionCount())
    const second = await world.sessions.create()
    await world.sessions.prompt(second.id, 'two [hold]')

    expect(await tab.run(async (page, id) => typeof (await page.preload(id)), second.id)).toBe('function')
    expect(await tab.run(page => page.sessionCount())).toBeGreaterThan(count)
    expect(await tab.run((page, id) => [page.session(id).subagent, page.session('none')], second.id)).toEqual([
      false,
      undefined,
    ])
    await expect
      .poll(() => tab.run((page, ...ids) => ids.map(page.isRunning), first.id, second.id))
      .toEqual([false, true])

    await show(tab, second.id)
    expect(await shown(tab)).toBe(second.id)
    await archive(first.id)
    await expect.poll(() => tab.run((page, id) => page.isArchived(id), first.id)).toBe(true)
    expect(await tab.run((page, ...ids) => Promise.all(ids.map(page.whenUnarchived)), first.id, second.id)).toEqual([
      false,
      true,
    ])

    await archive(second.id)
    await expect.poll(tab.heard).toContainEqual({ archived: second.id })
    await expect.poll(() => shown(tab)).toBeUndefined()
    await show(tab, first.id)
    await expect.poll(tab.heard).toContainEqual({ archived: first.id })
    expect(await shown(tab)).toBeUndefined()
  })

  it('reads, fills, blocks and clears composers, off screen and after a reload too', async () => {
    const [a, b] = [(await world.sessions.create('a')).id, (await world.sessions.create('b')).id]
    const tab = await open(a)
    await tab.type('typed')
    await tab.run((page, id) => page.composer(id).appendText('more'), a)
    await tab.run(page => void (page.unblock = page.blockComposer()))
    await tab.type('blocked')
    await tab.run(page => page.unblock())
    await show(tab, b)
    await tab.type('in b')
    expect(await textOf(tab, a)).toBe('typed\n\nmore')
    expect(await tab.run((page, id) => page.composer(id).chips(), a)).toBeUndefined()

    await clear(tab, a)
    await show(tab, a)
    expect(await textOf(tab, a)).toBe('')

    await tab.type('stranded')
    await tab.reloadAfter(() => archive(a))
    await expect.poll(tab.heard).toContainEqual({ archived: a })
    expect([await tab.run(page => page.shownBeforeLoad), await textOf(tab, a)]).toEqual([a, 'stranded'])
    await clear(tab, b)
    await show(tab, b)
    expect([await shown(tab), await textOf(tab, b)]).toEqual([b, ''])
  })

  it('loads older history or says that it cannot, and brings an image from a log to a composer', async () => {
    const { id } = await world.sessions.create([GREEN], '[steps 52]')
    const other = await world.sessions.create('other')
    const [{ id: messageId, content }] = await world.sessions.typed(id)
    const tab = await open(id)
    const load = () =>
      tab.run(async (page, ...of) => (await page.preload(of[0]), page.loadMessage(...of)), id, messageId)

    await tab.run((page, of) => page.preload(of).then(() => {}), id)
    await tab.failOlderHistory(true)
    expect(await load()).toBe(false)
    await tab.failOlderHistory(false)
    expect(await load()).toBe(true)

    const added = await tab.run(
      async (page, of, block) => {
        const file = await page.readImage(of, block)
        return [file.name, file.type, typeof (await page.imageUrl(of, block)), page.composer(of).addImages([file])]
      },
      id,
      content[0],
    )
    expect(added).toEqual(['green.png', 'image/png', 'string', true])
    await show(tab, other.id)
    expect(await tab.run((page, from, to) => page.composer(from).moveAttachmentsTo(to), id, other.id)).toBe(true)
    await expect.poll(tab.images).toBe(1)
    await show(tab, id)
    await expect.poll(tab.images).toBe(0)
  })

  it("gives the host's answers and changes, and tells of an outage and its end", async () => {
    const { id } = await world.sessions.create('one')
    const tab = await open(id)
    const ask = (method, request) => tab.run((page, ...call) => page.call(...call), method, request)

    expect(await ask('conversation', { sessionId: id })).toMatchObject({ ok: true, value: { head: id } })
    expect(await ask('conversation', {})).toMatchObject({ ok: false, code: 'bad-request' })
    await world.editAndArrive(id, 0, 'two', { archive: false })
    await expect.poll(tab.heard).toContainEqual({ changed: id })

    await tab.loseHostFor(async () => expect(await ask('status', {})).toMatchObject({ code: 'unreachable' }))
    await expect.poll(tab.heard).toContain('reconnected')
  })
})
