import { describe, expect, it } from 'vitest'
import { inBackground } from '../../harness/prompts.ts'
import { until } from '../../harness/sessions.ts'
import { dropAnswer, hurry, useTabs } from './tabs.ts'

const { world, open, versions, rows } = useTabs()

describe('choosing a version', () => {
  it('ends on the last of several fast choices, with one row, and skips those between', async () => {
    const { conversation, ids } = await versions('v1', 'v2', 'v3', 'v4')
    const tab = await open(ids.v4)

    for (const text of ['v3', 'v1', 'v2']) tab.choose(text)

    await tab.restsOn('v2')
    await expect.poll(() => rows(conversation)).toEqual([ids.v2])
    expect(tab.asked.filter(method => method === 'switch')).toHaveLength(2)
    expect(tab.navigation.toFocus().messageId).toBe((await world.sessions.typed(ids.v2))[0].id)
  })

  it('stays put after a step there and back', async () => {
    const { conversation, ids } = await versions('v1', 'v2')
    const tab = await open(ids.v2)
    tab.type('unsent')

    for (const text of ['v1', 'v2']) tab.choose(text)

    await tab.restsOn('v2')
    await expect.poll(() => rows(conversation)).toEqual([ids.v2])
    expect([tab.composerText(), tab.told()]).toEqual(['unsent', []])
  })

  it('only goes to the message, if the session on screen holds it', async () => {
    const { ids } = await versions('a', 'b')
    await world.sessions.say(ids.b, 'x')
    await world.switchTo(ids.b, (await world.editAndArrive(ids.b, 1, 'y')).id)
    const tab = await open(ids.b)

    tab.choose('b')

    await expect.poll(() => tab.navigation.toFocus()?.messageId).toBe((await world.sessions.typed(ids.b))[0].id)
    expect([tab.page.shown(), tab.asked.includes('switch')]).toEqual([ids.b, false])
  })

  it('says when it has wider permissions, or plan mode off', async () => {
    const { ids } = await versions('a', 'b')
    for (const line of ['/permission read-only', '/plan']) await world.sessions.command(ids.b, line)
    const tab = await open(ids.b)

    tab.choose('a')

    await expect.poll(tab.told).toEqual(['widerPermissions', 'planModeOff'])
  })

  it('leaves one that the user kept in the sidebar', async () => {
    const conversation = await world.sessions.create('a')
    const b = await world.editAndArrive(conversation.id, 0, 'b', { archive: false })
    const tab = await open(b.id)

    tab.choose('a')
    await expect.poll(() => rows(conversation)).toEqual([conversation.id])
    tab.choose('b')
    await tab.restsOn('b')
    await world.call('arrived', { sessionId: b.id })

    expect(await rows(conversation)).toHaveLength(2)
  })

  it('says so and stays, when the host does not answer', async () => {
    hurry()
    const { ids } = await versions('v1', 'v2')
    const tab = await open(ids.v2)
    tab.route('switch', () => Promise.reject(new Error('down')))

    tab.choose('v1')

    await expect.poll(tab.told).toEqual(['unreachable'])
    expect([tab.page.shown(), tab.navigation.wanted()]).toEqual([ids.v2, undefined])
    await expect.poll(tab.page.held).toEqual([])
  })

  it('says so, when DSH cannot load as far as its message', async () => {
    const { ids } = await versions('v1', 'v2')
    const tab = await open(ids.v2)
    tab.page.failsToLoad = true

    tab.choose('v1')

    await expect.poll(tab.told).toEqual(['notLoaded'])
    expect([tab.page.shown(), tab.navigation.toFocus()]).toEqual([ids.v1, undefined])
  })
})

describe('a version that still works', () => {
  async function leaveItWorking() {
    const { conversation, ids } = await versions('a', 'b [hold]')
    const tab = await open(ids['b [hold]'])
    tab.choose('a')
    await expect.poll(tab.told).toEqual(['keptWorking'])
    return { conversation, tab, a: ids.a, working: ids['b [hold]'] }
  }

  it('becomes the head when the user opens it from the sidebar, so it is not taken from under them', async () => {
    const { conversation, tab, working } = await leaveItWorking()
    tab.type('unsent')

    await tab.page.user.click(working)
    await expect.poll(() => rows(conversation)).toEqual([working])
    world.model.release()
    await world.sessions.idle(working)

    expect([await tab.restsOn('b [hold]'), tab.composerText()]).toEqual([working, 'unsent'])
  })

  it('with only a job, is left as it is by a look, and becomes the head when the user goes on in it', async () => {
    const job = inBackground('sleep 100')
    const { conversation, ids } = await versions('a', job)
    await world.sessions.idle(ids[job])
    await world.switchTo(ids.a, ids[job])
    const tab = await open((await world.sessions.create('elsewhere')).id)

    await tab.page.user.click(ids[job])
    await tab.restsOn(job)
    expect(await rows(conversation)).toHaveLength(2)
    await world.sessions.prompt(ids[job], 'go on [hold]')

    await expect.poll(() => rows(conversation)).toEqual([ids[job]])
  })

  it('does not become the head because a page loads on it', async () => {
    const { conversation, a, working } = await leaveItWorking()
    const other = await open(working)

    world.model.release()

    await other.restsOn('a')
    expect([await rows(conversation), other.asked.includes('switch')]).toEqual([[a], false])
  })
})

it('stays on the conversation that the user has moved to, and keeps the unsent text for their return', async () => {
  const [other, conversation] = [await world.sessions.create('elsewhere'), await world.sessions.create('one')]
  const tab = await open(conversation.id)
  const release = tab.delay('edit')
  tab.type('later')

  await tab.edit(0, 'two')
  await tab.page.user.click(other.id)
  expect(tab.page.isComposerBlocked()).toBe(false)
  release()
  await expect.poll(() => rows(conversation)).not.toContain(conversation.id)
  expect([tab.page.shown(), tab.composerText()]).toEqual([other.id, ''])

  await tab.page.user.click((await rows(conversation))[0])
  await expect.poll(tab.composerText).toBe('later')
})

describe('a tab on a version that is archived', () => {
  it('follows with its text and says so, however long the host takes to answer', async () => {
    hurry()
    const { ids } = await versions('v1')
    const tab = await open(ids.v1)
    tab.type('unsent')
    tab.route('conversation', dropAnswer)

    await world.editAndArrive(ids.v1, 0, 'v2')
    await until(() => tab.asked.length > 15)
    tab.route('conversation', undefined)

    await tab.restsOn('v2')
    expect([tab.composerText(), tab.told()]).toEqual(['unsent', ['followed']])
  })

  it('goes to the head with its text when its browser is reopened, after a restart too', async () => {
    const { ids } = await versions('v1')
    const tab = await open(ids.v1)
    tab.type('unsent')
    tab.close()
    await world.editAndArrive(ids.v1, 0, 'v2')
    await world.stop().then(world.start)

    const reopened = await open(undefined, { browser: tab.browser })

    await reopened.restsOn('v2')
    expect(reopened.composerText()).toBe('unsent')
  })

  it('follows once it is connected again', async () => {
    const { ids } = await versions('v1')
    const tab = await open(ids.v1)
    tab.page.setOnline(false)
    await world.editAndArrive(ids.v1, 0, 'v2')

    tab.page.setOnline(true)

    expect(await tab.restsOn('v2')).not.toBe(ids.v1)
  })

  it('goes nowhere if it was the user who archived it', async () => {
    const { ids } = await versions('v1', 'v2')
    const tab = await open(ids.v2)

    await world.dsh.api('workspace.archiveSession', { sessionId: ids.v2 })
    await until(() => !tab.page.shown() && !tab.navigation.move())

    expect(tab.told()).toEqual([])
  })
})

describe('when the version that a tab is about to open is archived from elsewhere', () => {
  async function onThirdVersion() {
    const { conversation, ids } = await versions('v1', 'v2', 'v3')
    const tab = await open(ids.v3)
    tab.type('unsent')

    async function expectToEndOn(text) {
      await expect.poll(tab.told).toEqual(['followed'])
      await tab.restsOn(text)
      expect([tab.composerText(), await rows(conversation), tab.told()]).toEqual(['unsent', [ids[text]], ['followed']])
    }
    return { ids, tab, expectToEndOn }
  }

  /** Runs `meanwhile` just before the tab first calls this part of its page. */
  function before(tab, name, meanwhile) {
    const original = tab.page[name]
    tab.page[name] = async (...args) => {
      tab.page[name] = original
      await meanwhile()
      await world.dsh.api('session.list')
      return original(...args)
    }
  }

  it.each([
    ['whenUnarchived', 'v1'],
    ['whenUnarchived', 'v3'],
    ['open', 'v1'],
    ['open', 'v3'],
  ])('a tab that was following, and had come to %s, goes on to %s', async (step, last) => {
    const { ids, tab, expectToEndOn } = await onThirdVersion()
    before(tab, step, () => world.switchTo(ids[last], ids.v2))

    await world.switchTo(ids.v2, ids.v3)

    await expectToEndOn(last)
  })

  it('a tab that was switching gives way to the later choice', async () => {
    const { ids, tab, expectToEndOn } = await onThirdVersion()
    tab.beforeAnswer('switch', () => world.switchTo(ids.v1, ids.v3))

    tab.choose('v2')

    await expectToEndOn('v1')
  })

  it('a tab that was switching while another added a version loses no text', async () => {
    const { ids, tab, expectToEndOn } = await onThirdVersion()
    before(tab, 'open', async () => (ids.v4 = (await world.editAndArrive(ids.v2, 0, 'v4')).id))

    tab.choose('v2')

    await expectToEndOn('v4')
  })
})
