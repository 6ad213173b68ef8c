import { expect, it } from 'vitest'
import { useWorld } from '../harness/world.ts'

const world = useWorld()

const visible = async conversation => (await world.sessions.rows(conversation)).visible

async function conversationWith(title, first, ...edits) {
  const conversation = await world.sessions.create(first)
  await world.dsh.api('session.rename', { sessionId: conversation.id, title })
  let latest = conversation.id
  for (const text of edits) {
    latest = (await world.editAndArrive(latest, 0, text)).id
    await world.sessions.idle(latest)
  }
  return { ...conversation, latest }
}

it('lists archived originals by conversation, finds and restores one, and shows all in the sidebar', async () => {
  const bakery = await conversationWith('Bakery <i>names</i>', 'rye', 'sourdough', 'brioche')
  const trip = await conversationWith('Trip', 'Lisbon', ...Array.from({ length: 32 }, (_, day) => `day ${day}`))
  await world.dsh.restart()
  const tab = await world.open(bakery.latest)
  const settings = await tab.openSettings()
  const rows = settings.getByRole('listitem')

  await expect.poll(() => rows.count()).toBe(30)
  await tab.button('Show more').click()
  await expect.poll(() => rows.count()).toBe(34)
  expect(await rows.nth(30).locator(':focus').count()).toBe(1)
  expect(await settings.getByRole('heading', { level: 4 }).allTextContents()).toEqual(['Trip', 'Bakery <i>names</i>'])
  expect(await settings.innerText()).not.toContain('session-')

  await settings.getByRole('searchbox').fill('bakery RYE')
  await expect.poll(() => rows.allTextContents()).toEqual([expect.stringMatching(/^rye.*\d{4}.*Restore$/)])
  await tab.button('Restore').click()
  await settings.getByText('Nothing matches.').waitFor()
  expect(await visible(bakery)).toEqual([bakery.latest, bakery.id])
  await world.switchTo(bakery.latest, bakery.id)
  expect(await visible(bakery)).toHaveLength(2)

  await tab.button('Show all in the sidebar').click()
  await settings.getByText('Nothing is archived.').waitFor()
  expect([(await visible(bakery)).length, (await visible(trip)).length]).toEqual([3, 33])
})

it('offers sessions that the plugin has no record of in a group of their own, and only the error if the list fails', async () => {
  const own = await conversationWith('Archived by hand', 'one')
  await world.dsh.api('workspace.archiveSession', { sessionId: own.id })
  const tab = await world.open((await world.sessions.create('two')).id)
  await tab.page.route('**/chat-edit/listArchived', route => route.fulfill({ status: 500 }), { times: 1 })

  const settings = await tab.openSettings()
  await settings.getByRole('alert').getByText('HTTP 500').waitFor()
  expect(await settings.innerText()).not.toMatch(/Nothing is archived|Loading/)
  await tab.page.keyboard.press('Escape')
  await tab.openSettings()

  const group = settings.getByRole('group').filter({ hasText: 'Other archived sessions' })
  await group.getByText('Archived by hand').waitFor()
  expect(await tab.button('Show all in the sidebar').isDisabled()).toBe(true)
  await tab.button('Restore', group).click()
  await expect.poll(() => visible(own)).toEqual([own.id])
})

it('stores a switch on the host as an override that wins over the patch, until it is reset', async () => {
  const { id } = await world.sessions.create('one')
  const first = await world.open(id)
  const settings = await first.openSettings()
  await settings.getByText('editor.sendKey: enter').waitFor()
  await settings.getByText(`Change it in ${world.dsh.profile}/cordis.patch.yml.`).waitFor()
  await settings.getByText('offers everything that editing needs').waitFor()

  await settings.getByRole('switch', { name: 'Archive original' }).click()
  await settings.getByText('Overrides cordis.patch.yml').waitFor()

  const tab = await world.open(id)
  await tab.openEditor(0)
  expect(await tab.editor.getByRole('switch').isChecked()).toBe(false)
  const again = await tab.openSettings()
  expect(await again.getByRole('switch', { name: 'Stop running work' }).isChecked()).toBe(true)
  await tab.button('Reset', again).click()
  await again.getByRole('switch', { name: 'Archive original', checked: true }).waitFor()
  expect(await again.getByText('Overrides cordis.patch.yml').count()).toBe(0)
})
