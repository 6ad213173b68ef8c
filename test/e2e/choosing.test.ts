import { readFile } from 'node:fs/promises'
import { expect, it } from 'vitest'
import { BOTH_LINES, useWorld } from '../harness/world.ts'

const world = useWorld()

const LONG = 'Read the parser and all of its tests with care. '.repeat(6)

/** A conversation whose only message has these versions, open on the last one's Versions tab. */
async function openVersions(first, ...later) {
  const conversation = await world.sessions.create(first)
  let latest = conversation.id
  for (const text of later) {
    latest = (await world.editAndArrive(latest, 0, text)).id
    if (!text.includes('[hold]')) await world.sessions.idle(latest)
  }
  const tab = await world.open(latest)
  await tab.page.getByRole('tab', { name: 'Versions' }).click()
  const rows = tab.page.getByRole('tree', { name: 'Versions' }).getByRole('treeitem')
  return { conversation, latest, tab, rows }
}

it('tells versions apart, and names, finds, hides and exports them', BOTH_LINES, async () => {
  const { tab, rows } = await openVersions(`${LONG}Use tabs.`, `${LONG}Use 空格.`, `${LONG}Use both.`)
  const { page, button } = tab
  const search = page.getByRole('searchbox', { name: 'Search versions' })
  await expect.poll(() => rows.locator('mark').allTextContents()).toEqual(['空格', 'both'])

  await button('Name version', rows.first()).click()
  await page.getByRole('textbox', { name: 'Version name' }).fill('<b>First</b> try')
  await page.keyboard.press('Enter')
  await rows.first().and(page.locator(':focus')).getByText('<b>First</b> try').waitFor()
  await search.fill('first TABS')
  await expect.poll(() => rows.allTextContents()).toEqual([expect.stringContaining('Use tabs.')])
  await search.clear()

  await rows.nth(1).press('Delete')
  await expect.poll(() => rows.count()).toBe(2)
  await rows.last().and(page.locator(':focus')).getByText('2/2').waitFor()
  await button('Undo').click()
  await button('Hide version', rows.filter({ hasText: '2/3' })).click()
  await rows.getByText('2/2').waitFor()

  await button('Export').click()
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('menuitem', { name: 'All versions as JSON' }).click(),
  ])
  const { versions } = JSON.parse(await readFile(await download.path(), 'utf8'))
  expect(versions.map(({ messages }) => messages)).toMatchObject([
    [{ name: '<b>First</b> try' }],
    [{ hidden: true }],
    [{}],
  ])

  await page.getByRole('tab', { name: 'Chat' }).click()
  await tab.message(0).getByText('2/2').waitFor()
  await button('Show version', await tab.openSettings()).click()
  await tab.message(0).getByText('3/3').waitFor()
})

it('compares a failed version with one that is answering, until that has finished', async () => {
  const { tab, rows } = await openVersions('one two [fail]', 'one\ntwo [hold]')
  const sides = tab.page.getByRole('region', { name: 'Comparison' }).getByRole('article')

  for (const index of [0, 1]) await rows.nth(index).getByRole('checkbox').click()

  await expect
    .poll(() => sides.allTextContents())
    .toEqual([expect.stringMatching(/Failed.*The stub refuses/), expect.stringMatching(/Working.*Reply to: one/)])
  expect(await tab.page.locator('ins').first().textContent()).toContain('↵')
  world.model.release()
  await sides.getByText(/Finished .*sec.* · 100 tokens in · 20 tokens out/).waitFor()
  await rows.last().getByText('Finished').waitFor()
  await tab.button('Close comparison').press('Enter')
  await rows.and(tab.page.locator(':focus')).waitFor()
})

it('finds a renamed conversation and a late word in Settings, restores one on a double click, and undoes', async () => {
  const { conversation, latest, tab } = await openVersions(`${LONG}needle`, 'second', 'third', 'fourth')
  await world.dsh.api('session.rename', { sessionId: latest, title: 'Zebra' })
  const settings = await tab.openSettings()
  const listed = () => settings.getByRole('listitem').allTextContents()
  const visible = async () => (await world.sessions.rows(conversation)).visible

  await settings.getByRole('searchbox').fill('NEEDLE')
  await expect.poll(listed).toEqual([expect.stringContaining('care. needle')])
  await settings.getByRole('searchbox').fill('zebra')
  await expect.poll(listed).toHaveLength(3)
  await settings.getByText(/That would bring back \d+/).waitFor()

  await tab.button('Restore').first().click({ clickCount: 2, delay: 150 })
  await settings.getByText('Back in the sidebar: 1').waitFor()
  expect(await visible()).toHaveLength(2)
  await tab.button('Show all in the sidebar').click()
  await settings.getByText('Nothing is archived.').waitFor()
  await tab.button('Undo').click()
  await expect.poll(listed).toHaveLength(2)
  expect(await visible()).toHaveLength(2)
})
