import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { call } from '../harness/prompts.ts'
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
  await expect.poll(() => rows.locator('mark').allTextContents()).toEqual(['tabs', '空格', 'both'])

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

it('retries with another model from the same files, compares the changes, and keeps the first attempt', async () => {
  const shell = command => call('bash', { command, description: 'run' })
  const { id, path } = await world.sessions.create(shell('echo start > a.txt'), shell('date +%N | tee -a a.txt b.txt'))
  const read = () => readFile(join(path, 'a.txt'), 'utf8')
  const first = await read()
  await world.sessions.say(id, shell('echo later >> b.txt'))
  const tab = await world.open(id)
  const { page, button } = tab

  await tab.composer.fill('/edit b.txt DATE')
  await tab.composer.press('Enter')
  await page
    .getByRole('dialog')
    .getByRole('option', { name: /Changed a\.txt, b\.txt/ })
    .waitFor()
  await page.keyboard.press('Escape')

  await button('More actions').nth(1).click()
  await page.getByRole('menuitem', { name: 'Retry with…' }).click()
  await page.getByRole('menuitem', { name: /pro/i }).click()
  await tab.editor.getByRole('switch', { name: 'Restore files' }).click()
  await button('Send', tab.editor).click()
  await page.getByText('2/2').waitFor()
  await world.sessions.idle(await tab.current())
  const second = await read()
  expect(second).toMatch(/^start\n\d+\n$/)

  await page.getByRole('tab', { name: 'Versions' }).click()
  await page.getByRole('treeitem', { name: /Same text · deepseek-v4-pro · Changed a\.txt, b\.txt/ }).waitFor()
  for (const name of ['Compare 1/2', 'Compare 2/2']) await page.getByRole('checkbox', { name }).click()
  const sides = page.getByRole('region', { name: 'Comparison' }).getByRole('article')
  const added = [first, first, second, second].map(content => `+${content.split('\n')[1]}`)
  await expect.poll(() => sides.locator('ins').allTextContents()).toEqual(added)

  await button('Keep this version', sides.first()).click()
  const bar = page.getByRole('region', { name: 'Files', exact: true })
  await bar.getByRole('checkbox', { name: 'a.txt', exact: true }).waitFor()
  expect([await tab.current(), await read()]).toEqual([id, second])
  await button('Restore files', bar).click()
  await expect.poll(read).toBe(first)
})
