import { expect, it } from 'vitest'
import { BOTH_LINES, useWorld } from '../harness/world.ts'

const world = useWorld()

const hasFocus = locator => expect.poll(() => locator.evaluate(box => box === document.activeElement)).toBe(true)

it('edits the last message on Up, and steps through its versions from the composer', BOTH_LINES, async () => {
  const tab = await world.open((await world.sessions.create('one', 'two')).id)
  const { keyboard } = tab.page
  await tab.button('Retry').last().waitFor()

  await tab.composer.press('ArrowUp')
  await hasFocus(tab.textbox)
  await keyboard.press('Escape')
  await hasFocus(tab.composer)
  await keyboard.press('ArrowUp')
  await hasFocus(tab.textbox)
  await keyboard.type(' more')
  await keyboard.press('Enter')
  await tab.reply('two more').waitFor()

  const answer = await tab.delay('switch')
  await tab.composer.press('Alt+PageUp')
  expect(await tab.message(1).innerText()).toMatch(/two more[^]*2\/2/)
  answer()
  await tab.reply('two').waitFor()
  await hasFocus(tab.button('Previous version'))
  await keyboard.press('Alt+PageDown')
  await tab.reply('two more').waitFor()
})

it('leaves Up alone when there is text, when DSH took it, and when the config says so', async () => {
  const tab = await world.open((await world.sessions.create('one')).id)
  await tab.button('Retry').waitFor()
  const asks = []
  tab.page.on('request', request => request.url().endsWith('/messages') && asks.push(request))

  await tab.composer.fill('text')
  await tab.composer.press('ArrowUp')
  await tab.composer.clear()
  await tab.composer.evaluate(box => box.addEventListener('keydown', key => key.preventDefault(), { once: true }))
  await tab.composer.press('ArrowUp')
  await world.configure({ editor: { upArrow: false } })
  await tab.page.reload()
  await tab.button('Retry').waitFor()
  await tab.composer.press('ArrowUp')
  await tab.openEditor(0)
  await tab.editor.getByRole('combobox', { disabled: false }).waitFor()

  expect(asks).toEqual([])
})

it('finds a message that is not loaded with /edit, which is neither logged nor sent', BOTH_LINES, async () => {
  const far = `${'Some words first. '.repeat(20)}把按钮改成蓝色`
  const { id } = await world.sessions.create(far, '[steps 52]', 'last')
  const before = await world.sessions.events(id)
  const tab = await world.open(id)
  const { keyboard } = tab.page
  const dialog = tab.page.getByRole('dialog', { name: 'Edit a message' })
  await tab.button('Retry').last().waitFor()
  expect(await tab.messages.count()).toBe(1)

  await tab.composer.fill('/')
  await tab.page.getByRole('option', { name: /^edit/, selected: false }).waitFor()
  await keyboard.type('edi')
  await tab.page.getByRole('option', { name: /^edit/, selected: true }).waitFor()
  await keyboard.press('Enter')
  await expect.poll(() => dialog.getByRole('option').count()).toBe(3)
  await keyboard.type('蓝色')
  expect(await dialog.getByRole('option').allTextContents()).toEqual([expect.stringContaining('改成蓝色Message 1')])
  await keyboard.press('Enter')
  await hasFocus(tab.textbox)
  expect([await tab.textbox.inputValue(), await tab.composer.inputValue()]).toEqual([far, ''])

  await keyboard.press('Escape')
  await keyboard.type('/edit LAST')
  await keyboard.press('Enter')
  await dialog.getByRole('option').waitFor()
  expect(await tab.page.evaluate(() => document.body.style.pointerEvents)).toBe('')
  await tab.page.mouse.click(20, 700)
  await dialog.waitFor({ state: 'detached' })
  await hasFocus(tab.composer)
  expect(await tab.composer.inputValue()).toBe('/edit LAST')
  await keyboard.press('Enter')
  await dialog.getByRole('option').click()
  await hasFocus(tab.textbox)
  expect([await tab.textbox.inputValue(), await tab.composer.inputValue()]).toEqual(['last', ''])
  expect(await world.sessions.events(id)).toEqual(before)
})

it('does not send /edit while the config forbids editing, and says why', async () => {
  const { id } = await world.sessions.create('one')
  await world.configure({ editable: { first: false, followUp: false } })
  const tab = await world.open(id)
  await tab.page.getByRole('tab', { name: 'Versions' }).waitFor()

  await tab.composer.fill('/edit one')
  await tab.composer.press('Enter')
  await tab.page.getByRole('dialog').getByRole('option').click()

  await tab.page.getByText('editable.first forbids').waitFor()
  expect(world.model.requests).toHaveLength(1)
})
