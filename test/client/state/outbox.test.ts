import { describe, expect, it } from 'vitest'
import { GREEN } from '../../harness/images.ts'
import { until } from '../../harness/sessions.ts'
import { useTabs } from './tabs.ts'

const { world, faults, open, versions } = useTabs()

describe("the composer's text", () => {
  it.each([
    ['no', 'now add tests'],
    ['now add tests', 'no'],
  ])('"%s" joins the "%s" that the other version holds', async (typed, held) => {
    const conversation = await world.sessions.create('a')
    const b = await world.editAndArrive(conversation.id, 0, 'b', { archive: false })
    const tab = await open(conversation.id)
    tab.type(held)
    await tab.page.user.click(b.id)
    tab.type(typed)

    tab.choose('a')

    await tab.restsOn('a')
    expect(tab.composerText()).toBe(`${held}\n\n${typed}`)
  })

  it('comes along with its images, and is not back in the version that it left, even after a reload', async () => {
    const { ids } = await versions('v1')
    const tab = await open(ids.v1)
    const image = new File([], 'green.png')
    tab.type('sent later')
    tab.page.user.attach(image)

    await world.editAndArrive(ids.v1, 0, 'v2')
    const v2 = await tab.restsOn('v2')
    expect([tab.composerText(), tab.page.images(v2), tab.page.images(ids.v1)]).toEqual(['sent later', [image], []])
    const reloaded = await tab.reload()
    reloaded.type('unsent')
    reloaded.choose('v1')

    await reloaded.restsOn('v1')
    expect(reloaded.composerText()).toBe('unsent')
  })

  it('comes along with its chips', async () => {
    const { ids } = await versions('v1', 'v2')
    const tab = await open(ids.v2)
    const chips = { references: [{ offset: 4 }] }
    tab.type('see @notes.md', chips)

    tab.choose('v1')

    expect(tab.page.composer(await tab.restsOn('v1')).chips()).toEqual(chips)
  })

  it('survives a page that closes between the two composers', async () => {
    const { ids } = await versions('v1', 'v2')
    const tab = await open(ids.v2)
    tab.type('unsent')
    tab.page.open = () => new Promise(() => {})

    tab.choose('v1')
    await expect.poll(tab.composerText).toBe('')
    tab.close()

    await expect.poll((await open(ids.v1, { browser: tab.browser })).composerText).toBe('unsent')
  })

  it('is fetched, with its images, from a version that was archived while the user was elsewhere', async () => {
    const [{ ids }, other] = [await versions('v1'), await world.sessions.create('elsewhere')]
    const tab = await open(ids.v1)
    const image = new File([], 'green.png')
    tab.type('unsent')
    tab.page.user.attach(image)
    await tab.page.user.click(other.id)

    await tab.page.user.click((await world.editAndArrive(ids.v1, 0, 'v2')).id)

    await expect.poll(tab.composerText).toBe('unsent')
    expect([tab.page.images(tab.page.shown()), tab.page.held()]).toEqual([[image], []])
  })

  it.each([
    ['is not doubled when both hold the same', 'later', 'later'],
    ['is kept when they differ', 'later, and more', 'later, and more\n\nlater'],
  ])('of two tabs of one browser %s', async (_, typedLast, inOtherTab) => {
    const { ids } = await versions('one')
    const left = await open(ids.one)
    left.type('later')
    const right = await open(ids.one, { browser: left.browser })
    left.type(typedLast)

    await left.edit(0, 'changed')

    await Promise.all([left.restsOn('changed'), right.restsOn('changed')])
    expect([left.composerText(), right.composerText()]).toEqual([typedLast, inOtherTab])
  })

  it('of two tabs of one browser does not grow with each switch', async () => {
    const { ids } = await versions('v1', 'v2')
    const left = await open(ids.v2)
    const right = await open(ids.v2, { browser: left.browser })
    left.type('left')
    right.type('right')

    for (const [tab, text] of [
      [left, 'v1'],
      [left, 'v2'],
      [right, 'v1'],
      [left, 'v2'],
    ]) {
      tab.choose(text)
      await Promise.all([left.restsOn(text), right.restsOn(text)])
    }

    expect([left.composerText(), right.composerText()]).toEqual(['left\n\nright', 'left\n\nright'])
  })
})

it('an edited message that never ran comes back, and is not called a queued one', async () => {
  const tab = await open((await world.sessions.create('one')).id)
  await faults.arm('send', 'fail')

  await tab.edit(0, 'edited')

  await expect.poll(tab.composerText).toBe('edited')
  expect(tab.told()).toEqual(['messageReturned'])
})

describe('a discarded queue', () => {
  it('goes to the tab that edited, after its own text and with its images, and to no other', async () => {
    const conversation = await faults.busyConversation()
    await world.sessions.prompt(conversation.id, [GREEN, { type: 'text', text: 'this one' }])
    const [tab, other] = [await open(conversation.id), await open(conversation.id)]
    tab.type('later')

    await tab.edit(1, 'edited')

    const [head] = await Promise.all([tab.restsOn('edited'), other.restsOn('edited')])
    await expect.poll(tab.composerText).toBe('later\n\nqueued\n\nthis one')
    await expect.poll(() => tab.page.images(head).map(file => file.name)).toEqual(['green.png'])
    expect([tab.told(), other.composerText()]).toEqual([['queueReturned'], ''])
  })

  it('names an image that cannot be put back', async () => {
    const conversation = await faults.busyConversation()
    await world.sessions.prompt(conversation.id, [GREEN])
    const tab = await open(conversation.id)
    tab.page.readImage = async () => undefined

    await tab.edit(1, 'edited')

    await expect.poll(tab.notices.shown).toContainEqual({ key: 'queuedAttachments', value: 'green.png' })
  })

  it('goes to exactly one of the tabs that follow an edit made elsewhere', async () => {
    const conversation = await faults.busyConversation()
    const first = await open(conversation.id)
    const tabs = [first, await open(conversation.id, { browser: first.browser }), await open(conversation.id)]

    await world.editAndArrive(conversation.id, 1, 'edited')

    await Promise.all(tabs.map(tab => tab.restsOn('edited')))
    await until(() => tabs.every(tab => tab.browser.outbox.size === 0))
    expect(tabs.filter(tab => tab.told().includes('queueReturned')).map(tab => tab.composerText())).toEqual(['queued'])
  })

  it('waits for a tab that the user can see', async () => {
    const conversation = await faults.busyConversation()
    const tab = await open(conversation.id)
    tab.page.user.hide()

    await world.editAndArrive(conversation.id, 1, 'edited')
    await tab.restsOn('edited')
    expect(tab.asked).not.toContain('takeHandbacks')
    tab.page.user.focus()

    await expect.poll(tab.composerText).toBe('queued')
  })

  it('is not lost with a page that closes just as the host lets go of it', async () => {
    const conversation = await faults.busyConversation()
    const tab = await open(conversation.id)
    tab.beforeAnswer('takeHandbacks', tab.close)

    await tab.edit(1, 'edited')
    await until(async () => tab.asked.includes('takeHandbacks') && !(await faults.stateOf(conversation)).handedBack[0])
    expect(tab.composerText()).toBe('')

    await expect.poll((await tab.reload()).composerText).toBe('queued')
  })
})
