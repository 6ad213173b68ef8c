// Set SCREENSHOTS to a folder to keep a picture of each surface in each look.
import { join } from 'node:path'
import axe from 'axe-core'
import { beforeAll, expect, it } from 'vitest'
import { BLUE, RED } from '../harness/images.ts'
import { call } from '../harness/prompts.ts'
import { useWorld } from '../harness/world.ts'

const world = useWorld()

const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true }
const ENGLISH = { edit: 'Edit message', versions: 'Versions', section: 'Edit & Resend', more: 'More actions' }
const CHINESE = { edit: '编辑消息', versions: '版本', section: '编辑与重发', more: '更多操作' }

async function checkerOf(page, look) {
  await page.evaluate(axe.source)
  return async surface => {
    if (process.env.SCREENSHOTS)
      await page.screenshot({ path: join(process.env.SCREENSHOTS, `${surface}-${look}.png`) })
    const { violations, passes } = await page.evaluate(() => window.axe.run('[data-chat-edit]'))
    expect(violations.flatMap(({ id, nodes }) => nodes.map(node => `${id}: ${node.html}`))).toEqual([])
    expect(passes.length).toBeGreaterThan(0)
    const overflowing = await page.$$eval('.ce-editor, .ce-versions, .ce-settings, .ce-dialog, .ce-menu', all =>
      all
        .filter(
          box =>
            box.scrollWidth > box.clientWidth ||
            box.getBoundingClientRect().right > document.documentElement.clientWidth,
        )
        .map(box => box.className),
    )
    expect(overflowing).toEqual([])
  }
}

let latest
beforeAll(async () => {
  const { id } = await world.sessions.create('Suggest a name for a bakery.', [
    RED,
    BLUE,
    { type: 'text', text: 'Which colour suits the logo?' },
  ])
  latest = id
  for (const text of ['Which colour suits the shop sign?', 'Which of these colours suits a small bakery’s logo?']) {
    latest = (await world.editAndArrive(latest, 1, text)).id
    await world.sessions.idle(latest)
  }
  await world.sessions.create('Another conversation, to mention.')
  await world.call('setPreference', { key: 'stopActivity', value: true })
})

it.each([
  ['light', {}, ENGLISH],
  ['dark', { colorScheme: 'dark' }, ENGLISH],
  ['chinese', { locale: 'zh-CN' }, CHINESE],
  ['phone', PHONE, ENGLISH],
])('has no axe violation and no overflow on any surface: %s', async (look, options, labels) => {
  const { page, button, message, composer } = await world.open(latest, options)
  const check = await checkerOf(page, look)

  await page.getByText('3/3').waitFor()
  await check('chat')

  await button(labels.more).last().click()
  await page.getByRole('menuitem').first().click()
  await page.getByRole('menuitem', { name: /pro/i }).waitFor()
  await check('menu')

  await composer.fill('/edit colour')
  await composer.press('Enter')
  await page.getByRole('dialog').getByRole('option').waitFor()
  await check('picker')
  await page.keyboard.press('Escape')

  await button(labels.edit, message(1)).click()
  await page.locator('.ce-editor select:enabled').waitFor()
  await page.locator('.ce-editor img').nth(1).waitFor()
  await check('editor')
  const cutOff = await page.$eval('.ce-editor select', select => {
    const shown = select.offsetWidth
    select.style.cssText = 'flex: none; width: auto; max-width: none'
    const whole = select.offsetWidth
    select.style.cssText = ''
    return whole - shown
  })
  expect(cutOff, 'pixels of the model and effort that do not fit').toBeLessThanOrEqual(0)
  await page.keyboard.type(' @')
  await page.getByRole('listbox').waitFor()
  await check('suggestions')

  await page.getByRole('tab', { name: labels.versions }).click()
  for (const index of [0, 2]) await page.getByRole('checkbox').nth(index).click()
  await page.locator('ins').first().waitFor()
  await check('versions')

  // In a narrow window DSH's Settings button has no name.
  await page.locator('button[aria-haspopup=dialog]').first().click()
  await page.getByRole('button', { name: labels.section }).click()
  await page.locator('.ce-settings').getByRole('searchbox').waitFor()
  await check('settings')
})

it.each([
  ['dark', { colorScheme: 'dark' }],
  ['phone', PHONE],
])('has no axe violation and no overflow in a rewrite: %s', async (look, options) => {
  const { id } = await world.sessions.create('one', call('write', { file_path: 'notes.txt', content: 'text' }))
  const { page, button } = await world.open(await world.rewriteAndArrive('correct', id, 0, { text: 'Fixed.' }), options)
  const check = await checkerOf(page, look)

  await button('Redo from here').first().click()
  await page.getByRole('switch', { name: 'Restore files' }).waitFor()
  await check('redo')

  await button('More actions').last().click()
  await page.getByRole('menuitem', { name: 'Remove turn' }).click()
  await page.getByRole('dialog').getByRole('switch').waitFor()
  await check('remove')
})

it("follows DSH's language without a reload", async () => {
  const { page, button } = await world.open(latest)
  await page.getByRole('tab', { name: ENGLISH.versions }).waitFor()
  await button('Settings').click()
  async function switchLanguage(from, to) {
    await button(from).click()
    await page.getByRole('menu').getByText(to).click()
  }

  await switchLanguage('English', '中文')
  await page.getByRole('tab', { name: CHINESE.versions, includeHidden: true }).waitFor()
  await switchLanguage('中文', 'English')

  await expect.poll(() => page.locator('header [role=tab]').allTextContents()).toContain(ENGLISH.versions)
  expect(await page.getByRole('tab', { name: CHINESE.versions, includeHidden: true }).count()).toBe(0)
})

it('draws the rows of a long tree that are near the view, and reaches the others by key', async () => {
  const { id } = await world.sessions.create('version 1')
  for (let number = 2; number <= 45; number++) await world.edit(id, 0, `version ${number}`, { archive: false })
  const { page } = await world.open(id)

  await page.getByRole('tab', { name: 'Versions' }).click()

  await page.getByRole('treeitem', { name: /35\/45 version 35/ }).press('End')
  await page
    .getByRole('treeitem', { name: /45\/45 version 45/ })
    .and(page.locator(':focus'))
    .waitFor()
  await page.getByRole('treeitem', { name: /^1\/45/ }).waitFor({ state: 'detached' })
})

it('draws a long comparison a page at a time', async () => {
  const lines = word => Array.from({ length: 200 }, (_, line) => `${word} ${line}\nsame ${line}\n`).join('')
  const { id } = await world.sessions.create(lines('old'))
  await world.edit(id, 0, lines('new'), { archive: false })
  const { page, button } = await world.open(id)
  await page.getByRole('tab', { name: 'Versions' }).click()
  for (const name of ['Compare 1/2', 'Compare 2/2']) await page.getByRole('checkbox', { name }).click()

  await expect.poll(() => page.locator('ins').count()).toBe(100)
  await button('Show more').click()
  expect(await page.locator('ins').count()).toBe(200)
})

it('makes a two-line edit and goes back by touch, at a size that does not zoom', async () => {
  const { id } = await world.sessions.create('one')
  const tab = await world.open(id, PHONE)

  await tab.button('Edit message').tap()
  await tab.page.keyboard.press('Enter')
  await tab.page.keyboard.type('two')
  const sizes = await tab.editor
    .locator('textarea, select')
    .evaluateAll(all => all.map(field => getComputedStyle(field).fontSize))
  expect(sizes).toEqual(['16px', '16px'])
  await tab.button('Send', tab.editor).tap()
  await world.request('one\ntwo')
  await tab.button('Previous version').tap()

  await tab.reply('one').waitFor()
})

it('retries with another model by touch', async () => {
  const tab = await world.open((await world.sessions.create('one')).id, PHONE)

  await tab.button('More actions').tap()
  await tab.page.getByRole('menuitem', { name: 'Retry with…' }).tap()
  await tab.page.getByRole('menuitem', { name: /pro/i }).tap()

  await expect.poll(() => world.model.requests.at(-1).body.model).toBe('deepseek-v4-pro')
})

it('follows right-to-left text, and animates nothing when motion is reduced', async () => {
  const { id } = await world.sessions.create('שלום עולם')
  const tab = await world.open(id, { reducedMotion: 'reduce' })

  await tab.openEditor(0)
  await tab.textbox.click({ position: { x: (await tab.textbox.boundingBox()).width - 2, y: 12 } })

  expect(await tab.textbox.evaluate(box => box.selectionStart)).toBe(0)
  expect(
    await tab.editor.getByRole('switch').evaluate(toggle => getComputedStyle(toggle, '::before').transitionDuration),
  ).toBe('0s')
})
