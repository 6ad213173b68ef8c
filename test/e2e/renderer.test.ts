import { beforeAll, describe, expect, it } from 'vitest'
import { pageErrors } from '../harness/browser.ts'
import { projectRoot } from '../harness/dsh.ts'
import { RED } from '../harness/images.ts'
import { writeProbePlugin } from '../harness/probe-plugin.ts'
import { useWorld } from '../harness/world.ts'

const world = useWorld({ install: async dsh => dsh.plugin('add', projectRoot, await writeProbePlugin(dsh.folder)) })

let session
beforeAll(async () => {
  session = await world.sessions.create([RED, { type: 'text', text: 'look at @notes.md' }])
})

const CLIENT_URL = '**/plugins/dsh-chat-edit/client.js*'

/** Opens the session, with `prepare` run on its browser first. */
async function openWith(prepare) {
  const tab = await world.open(session.id, {}, prepare)
  await tab.message(0).waitFor()
  return tab
}

/** Hands the plugin a context whose services have been changed by `tamper(name, service)`. */
const tamperWithServices = tamper => browser =>
  browser.route(CLIENT_URL, async route => {
    const tampered = `const wrap = ctx => ({
      effect: start => ctx.effect(start),
      on: (event, listener) => ctx.on(event, listener),
      get: name => (${tamper})(name, ctx.get(name)),
      inject: (names, apply) => ctx.inject(names, scope => names.every(name => wrap(scope).get(name)) ? apply(wrap(scope)) : undefined),
    })
    const __ModuleLoader__ = { load: ({ id, factory }) => window.__ModuleLoader__.load({ id, factory(require) {
      const plugin = factory(require)
      return { ...plugin, apply: ctx => plugin.apply(wrap(ctx)) }
    } }) }`
    const body = (await (await route.fetch()).text()).replace('window.__ModuleLoader__', '__ModuleLoader__')
    await route.fulfill({ contentType: 'text/javascript', body: `{${tampered}\n${body}}` })
  })

async function expectOfficialRendererAndOneWarning(tab, reason) {
  await expect.poll(() => tab.warnings).toEqual([expect.stringContaining(reason)])
  await tab.page.locator('.ce-row').waitFor({ state: 'detached' })
  await tab.message('look at').getByRole('img', { name: 'red.png' }).waitFor()
  expect(await tab.page.getByRole('button', { name: /^(Edit|Retry)/ }).count()).toBe(0)
  expect(await tab.page.getByRole('tab', { name: 'Versions' }).count()).toBe(0)
  expect(tab.warnings).toHaveLength(1)
}

it('draws the official bubble, image, lightbox, Copy and clock, with the pencil beside Copy', async () => {
  const official = async tab => {
    await tab.page.waitForFunction(() => document.querySelector('[data-chat-flow-kind=user] img')?.complete)
    return tab.page.locator('[data-chat-flow-kind=user] [data-time-hover-root]').evaluate(row => {
      const copy = row.cloneNode(true)
      copy.querySelector('[data-chat-edit]')?.remove()
      const { x, y, width, height } = row.firstElementChild.getBoundingClientRect()
      return [copy.outerHTML.replaceAll(/blob:[^"]+/g, ''), x, y, width, height, row.offsetHeight]
    })
  }
  const empty = 'window.__ModuleLoader__.load({ id: "dsh-chat-edit", factory: () => ({ apply() {} }) })'
  const without = await openWith(browser =>
    browser.route(CLIENT_URL, route => route.fulfill({ contentType: 'text/javascript', body: empty })),
  )
  const tab = await world.open(session.id, { permissions: ['clipboard-read', 'clipboard-write'] })
  const [copy, pencil] = [tab.button('Copy', tab.message(0)), tab.button('Edit message')]
  await pencil.waitFor()

  expect(await official(tab)).toEqual(await official(without))
  const box = await copy.boundingBox()
  expect(await pencil.boundingBox()).toEqual({ ...box, x: box.x + box.width + 10 })

  await copy.click()
  await expect.poll(() => tab.page.evaluate(() => navigator.clipboard.readText())).toBe('look at @notes.md')
  await tab.message(0).getByRole('img', { name: 'red.png' }).click()
  await tab.page.getByRole('dialog').getByRole('img', { name: 'red.png' }).waitFor()
  expect(await pencil.count()).toBe(1)
})

it('asks the host when a conversation opens or changes, and not per message or per chunk', async () => {
  const { id } = await world.sessions.create('one', 'two', 'three')
  const edited = await world.editAndArrive(id, 2, 'four')
  const tab = await world.open(edited.id)
  await tab.page.getByText('2/2').waitFor()
  const asked = []
  // The Files bar of an edited conversation also looks at the disk when a turn starts and ends.
  let looksAtFiles = 0
  tab.page.on('request', request => {
    const [, method] = /\/chat-edit\/(\w+)$/.exec(request.url()) ?? []
    if (method === 'files') looksAtFiles++
    else if (method) asked.push(method)
  })

  await tab.page.reload()
  await tab.page.getByText('2/2').waitFor()
  const onLoad = [...asked]
  // DSH's first connection counts as a reconnection, and may come before or after the session is shown.
  expect([[...new Set(onLoad)], onLoad.length]).toEqual([['status', 'conversation'], expect.toBeOneOf([2, 3])])
  await world.sessions.say(edited.id, 'five [long]')
  await tab.page.getByRole('heading', { name: 'Notes' }).nth(18).waitFor()
  expect(asked.splice(0)).toEqual(onLoad)
  expect(looksAtFiles).toBeLessThanOrEqual(onLoad.length + 2)
  await tab.button('Previous version').click()
  await tab.reply('three').waitFor()

  await expect.poll(() => asked.filter(method => method !== 'conversation')).toEqual(['switch', 'arrived'])
})

describe('beside another plugin that shadows the user row', () => {
  const register = ({ priority, delegates }) => `({ ctx, React }) => {
    const name = 'conversation.chat.node'
    function Other(props) {
      const entries = ctx.slots.entries(name).filter(entry => entry.options.key === 'user')
      const next = entries[entries.findIndex(entry => entry.component === Other) + 1]
      return React.createElement('div', null, props.greeting, ${delegates} && React.createElement(next.component, props))
    }
    const inject = () => ({ greeting: 'from the other plugin' })
    ctx.slots.inject(name, () => ctx.slots.register({ name, key: 'user', priority: ${priority}, locale: 'conversation', inject }, Other))
  }`

  it.each([
    ['wraps one that delegates', { priority: -1, delegates: true, early: true }],
    ['wraps one that draws its own bubble', { priority: -1, delegates: false, early: true }],
    ['wraps one that registers later', { priority: -1, delegates: true }],
    ['is wrapped by one that registers later and lower', { priority: -1000, delegates: true }],
  ])('%s', async (_, other) => {
    const tab = await openWith(browser => other.early && browser.addInitScript(`window.onProbe = ${register(other)}`))
    await tab.button('Edit message').waitFor()
    if (!other.early) await tab.page.evaluate(`(${register(other)})(window.probe)`)

    await tab.message('from the other plugin').waitFor()
    await tab.openEditor(0)

    expect(await tab.textbox.inputValue()).toBe('look at @notes.md')
    expect([...tab.warnings, ...tab.errors]).toEqual([])
  })
})

// Most of these wait out the time that DSH's own plugins are given to start, so they wait together.
it('gives the official renderer back, with one warning, whatever is missing, and starts once that has come', async () => {
  const override = (service, key, value) =>
    `(name, found) => name === '${service}' ? new Proxy(found, { get: (target, key) => key === '${key}' ? ${value} : target[key] }) : found`
  const cases = {
    'the service locale': tamperWithServices(`(name, found) => name === 'locale' ? undefined : found`),
    'the service call sessions.open': tamperWithServices(override('sessions', 'open', 'undefined')),
    'the slot conversation.chat.node': tamperWithServices(
      override('slots', 'spec', '(window.hasSlots ? target.spec : () => undefined)'),
    ),
    'the official "user" entry': tamperWithServices(override('slots', 'entries', '() => []')),
    'the host half does not answer': browser =>
      browser.route('**/chat-edit/status', route => route.fulfill({ status: 404 })),
    'it crashed (no room)': tamperWithServices(override('slots', 'register', `() => { throw new Error('no room') }`)),
  }
  const tabs = []
  for (const [reason, prepare] of Object.entries(cases)) tabs.push([await openWith(prepare), reason])

  for (const [tab, reason] of tabs) await expectOfficialRendererAndOneWarning(tab, reason)

  const [waiting] = tabs.find(([, reason]) => reason.includes('does not answer'))
  await waiting.page.context().unrouteAll()
  await waiting.button('Edit message').waitFor()
  const [slow] = tabs.find(([, reason]) => reason.includes('the slot'))
  await slow.page.evaluate('window.hasSlots = true')
  await slow.button('Edit message').waitFor()
})

it('starts editing although the first request gets an HTTP error', async () => {
  const tab = await openWith(browser => browser.route('**/chat-edit/status', route => route.fulfill({ status: 500 })))

  await tab.button('Edit message').waitFor()

  expect(tab.warnings).toEqual([expect.stringContaining('500')])
})

describe('gives the official renderer back without a reload', () => {
  it('when a prop is missing', async () => {
    const tab = await world.open(session.id)
    await tab.button('Edit message').waitFor()

    await tab.page.evaluate(() => {
      const { ctx, React } = window.probe
      const name = 'conversation.chat.node'
      function Older(props) {
        const next = ctx.slots.entries(name).filter(entry => entry.options.key === 'user')[1]
        return React.createElement(next.component, { ...props, node: { ...props.node, id: undefined } })
      }
      ctx.slots.register({ name, key: 'user', priority: -1000, locale: 'conversation' }, Older)
    })

    await expectOfficialRendererAndOneWarning(tab, 'the prop node.id')
    await (await tab.openSettings()).getByText('the prop node.id').waitFor()
  })

  it('when the editor throws while it is drawn', async () => {
    const tab = await world.open(session.id)
    await tab.page.evaluate(() => (HTMLTextAreaElement.prototype.setSelectionRange = () => JSON.parse('{')))

    await tab.openEditor(0)

    await expectOfficialRendererAndOneWarning(tab, 'it crashed')
  })

  it('when an event handler throws', async () => {
    const tab = await world.open(session.id)
    await tab.openEditor(0)
    await tab.page.evaluate(() => (TextEncoder.prototype.encode = () => JSON.parse('{')))

    await tab.textbox.press('Enter')

    await expectOfficialRendererAndOneWarning(tab, 'it crashed')
    expect(pageErrors.splice(0)).toEqual([expect.stringContaining('JSON')])
  })

  it('when work that nobody awaits throws', async () => {
    const tab = await world.open(session.id)
    await tab.openEditor(0)
    await tab.page.evaluate(() => (Intl.DateTimeFormat.prototype.resolvedOptions = () => JSON.parse('{')))

    await tab.textbox.press('Enter')

    await expectOfficialRendererAndOneWarning(tab, 'it crashed')
    await tab.composer.click()
  })
})
