// Journeys with reloads and several tabs. Their races and failures are in test/client/state.
import { describe, expect, it } from 'vitest'
import { openTab } from '../harness/browser.ts'
import { GREEN } from '../harness/images.ts'
import { BOTH_LINES, useWorld } from '../harness/world.ts'

const world = useWorld()

const visible = async conversation => (await world.sessions.rows(conversation)).visible
const expectInComposer = (tab, text) => expect.poll(() => tab.composer.inputValue()).toBe(text)
const followed = tab => tab.page.getByText('The conversation moved to this version.').waitFor()

describe("the composer's content", BOTH_LINES, () => {
  it('stays unsent, and comes along, through Cancel, Send and an arrow', async () => {
    const { id } = await world.sessions.create('one')
    const tab = await world.open(id)
    const composerHolds = async () => [
      await tab.composer.inputValue(),
      await tab.page.locator('[data-composer-seat] img').count(),
    ]
    await tab.composer.fill('later')
    await tab.transfer(tab.composer, ['paste'], GREEN)

    await tab.openEditor(0)
    await tab.button('Cancel').click()
    expect(await composerHolds()).toEqual(['later', 1])
    await tab.edit(0, 'two')
    await tab.reply('two').waitFor()
    await expect.poll(composerHolds).toEqual(['later', 1])
    await tab.button('Previous version').click()
    await tab.reply('one').waitFor()
    await expect.poll(composerHolds).toEqual(['later', 1])

    expect(await world.request('two')).toMatchObject({ prompts: ['two'], images: [] })
  })

  it('follows with its tab after fast clicks elsewhere, which end on the right version with one row', async () => {
    const conversation = await world.sessions.create('v1')
    const sessions = [conversation.id]
    for (const text of ['v2', 'v3', 'v4', 'v5']) {
      sessions.push((await world.editAndArrive(sessions.at(-1), 0, text)).id)
      await world.sessions.idle(sessions.at(-1))
    }
    const [tab, other] = [await world.open(sessions[4]), await world.open(sessions[4])]
    await other.page.getByText('5/5').waitFor()
    await other.composer.fill('typed over here')
    await tab.button('Previous version').focus()

    for (const key of ['Enter', 'Enter', 'Enter', 'Enter', 'Enter']) await tab.page.keyboard.press(key)
    await tab.button('Next version').dispatchEvent('click')

    await expect.poll(() => visible(conversation)).toEqual([sessions[1]])
    await Promise.all([tab.reply('v2').waitFor(), other.reply('v2').waitFor(), followed(other)])
    await tab.message(0).getByText('2/5').waitFor()
    await expectInComposer(other, 'typed over here')
  })

  it('reaches the head when its browser is reopened after an edit and a restart, and leaves no copy', async () => {
    const { id } = await world.sessions.create('v1')
    const left = await world.open(id)
    await left.button('Edit message').waitFor()
    await left.composer.fill('no')
    await left.page.close()
    await world.sessions.idle((await world.editAndArrive(id, 0, 'v2')).id)
    await world.dsh.restart()

    const tab = await openTab(left.page.context(), world.dsh)
    await Promise.all([tab.reply('v2').waitFor(), followed(tab)])
    await expectInComposer(tab, 'no')

    await tab.composer.fill('now add tests')
    await tab.button('Previous version').click()
    await tab.reply('v1').waitFor()
    await expectInComposer(tab, 'now add tests')
  })
})

it('ends on the new version, with one row and no draft, when the page is reloaded before the answer', async () => {
  const conversation = await world.sessions.create('one')
  const tab = await world.open(conversation.id)
  await tab.composer.fill('later')
  const reloaded = Promise.withResolvers()
  await tab.page.route('**/chat-edit/edit', route => route.fetch().then(() => reloaded.resolve(tab.page.reload())))

  await tab.edit(0, 'two')
  await reloaded.promise

  await tab.reply('two').waitFor()
  await expectInComposer(tab, 'later')
  await expect.poll(() => visible(conversation)).toEqual([await tab.current()])
  await tab.button('Previous version').click()
  await tab.reply('one').waitFor()
  expect(await tab.page.locator('[data-draft]').count()).toBe(0)
})

it("keeps two tabs' drafts of one message apart, and drops a cancelled one in both", async () => {
  const { id } = await world.sessions.create('one', 'two')
  const left = await world.open(id)
  const right = await openTab(left.page.context(), world.dsh, id)
  await left.openEditor(0)
  await left.textbox.fill('kept')
  await left.textbox.press('Escape')
  await right.page.locator('[data-draft]').click()
  await right.button('Cancel').click()
  await left.page.locator('[data-draft]').waitFor({ state: 'detached' })

  await left.openEditor(1)
  await left.textbox.fill('left')
  await right.page.locator('[data-draft]').click()
  await right.textbox.fill('right')
  await left.textbox.press('Enter')
  await Promise.all([right.reply('left').waitFor(), followed(right)])
  await right.page.reload()
  await right.button('Previous version').click()
  await right.reply('two').waitFor()
  await right.openEditor(1)

  expect(await right.textbox.inputValue()).toBe('right')
})

it('shows a tab and its duplicate each their own draft, after a reload too', async () => {
  const { id } = await world.sessions.create('one')
  const first = await world.open(id)
  await first.openEditor(0)
  await first.textbox.fill('first')
  const copied = await first.page.evaluate(() => ({ ...sessionStorage }))
  await first.page.context().addInitScript(copy => sessionStorage.length || Object.assign(sessionStorage, copy), copied)
  await first.draftsSaved()
  const duplicate = await openTab(first.page.context(), world.dsh)
  await duplicate.openEditor(0)
  await duplicate.textbox.fill('duplicate')
  await Promise.all([first.draftsSaved(), duplicate.draftsSaved()])

  await first.page.reload()
  await first.openEditor(0)

  expect(await first.textbox.inputValue()).toBe('first')
})

it('lists an edited conversation under its title in a tab that is elsewhere, and leaves that tab there', async () => {
  const conversation = await world.sessions.create('one')
  await world.dsh.api('session.rename', { sessionId: conversation.id, title: 'The edited one' })
  const tab = await world.open(conversation.id)
  await tab.button('Edit message').waitFor()
  await tab.composer.fill('later')
  await tab.page
    .getByRole('button', { name: /^New session$/i })
    .first()
    .click()
  await expect.poll(tab.current).not.toBe(conversation.id)
  const blank = await tab.current()
  await tab.page.locator('textarea').last().pressSequentially('a new topic', { delay: 20 })

  await world.editAndArrive(conversation.id, 0, 'two')
  await tab.page.keyboard.press('Enter')

  expect(await world.request('a new topic')).toMatchObject({ sessionId: blank })
  await tab.reply('a new topic').waitFor()
  await tab.page.getByRole('treeitem', { name: /The edited one/ }).click()
  await tab.reply('two').waitFor()
  await expectInComposer(tab, 'later')
})
