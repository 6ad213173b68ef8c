import { expect, it } from 'vitest'
import { TEXT_MODEL } from '../harness/dsh.ts'
import { BLUE, GREEN, png, RED } from '../harness/images.ts'
import { BOTH_LINES, useWorld } from '../harness/world.ts'

const world = useWorld()

const text = value => ({ type: 'text', text: value })
const bytes = (...images) => images.map(image => image.data)
const removeButtons = tab => tab.editor.getByRole('button', { name: /^Remove / })

it('sends the same images, in order and once each, on an edit and on a retry', async () => {
  const { id } = await world.sessions.create([RED, BLUE, text('two images')])
  const tab = await world.open(id)
  world.model.requests.length = 0

  await tab.edit(0, 'two pictures')
  await tab.reply('two pictures').waitFor()
  await tab.button('Retry').click()
  await tab.page.getByText('3/3').waitFor()

  await expect
    .poll(() => world.model.requests.map(request => request.images))
    .toEqual([bytes(RED, BLUE), bytes(RED, BLUE)])
  await expect.poll(() => tab.message(0).locator('img').count()).toBe(2)
})

it('edits a message that is only an image', async () => {
  const { id } = await world.sessions.create([RED])
  const tab = await world.open(id)

  await tab.edit(0, '')
  await tab.page.getByText('2/2').waitFor()
  await tab.edit(0, 'what is this?')

  expect((await world.request('what is this?')).images).toEqual(bytes(RED))
  expect(world.model.requests.map(request => request.images)).toEqual([bytes(RED), bytes(RED), bytes(RED)])
})

it('removes, drops, pastes and picks images without touching the composer, and keeps them over a reload', async () => {
  const picked = png('picked.png', [1, 2, 3])
  const pasted = png('pasted.png', [4, 5, 6])
  const { id } = await world.sessions.create([RED, BLUE, text('look')])
  const tab = await world.open(id)
  await tab.openEditor(0)

  await tab.button('Remove red.png').click()
  await tab.transfer(tab.page.locator('body'), ['dragenter'], GREEN)
  await tab.page.getByText('Drag images here').waitFor()
  await tab.transfer(tab.textbox, ['dragenter', 'dragover', 'drop'], GREEN)
  await tab.transfer(tab.textbox, ['paste'], pasted)
  const chooser = tab.page.waitForEvent('filechooser')
  await tab.button('Add attachment').click()
  await (
    await chooser
  ).setFiles({ name: picked.name, mimeType: picked.mediaType, buffer: Buffer.from(picked.data, 'base64') })

  await tab.button('Remove picked.png').waitFor()
  expect(await tab.page.locator('[data-composer-seat] img').count()).toBe(0)
  expect(await tab.page.getByText('Drag images here').count()).toBe(0)
  await tab.draftsSaved()
  await tab.page.reload()
  await tab.edit(0, 'look again')
  expect((await world.request('look again')).images).toEqual(bytes(BLUE, GREEN, pasted, picked))
})

it('refuses a model that cannot take the images before it creates or stops anything', async () => {
  const conversation = await world.sessions.create()
  await world.sessions.prompt(conversation.id, [RED, text('look [hold]')])
  const running = await world.request('look [hold]')
  const tab = await world.open(conversation.id)

  await tab.openEditor(0)
  await tab.editor.getByRole('combobox').selectOption({ label: 'DeepSeek-V4-Pro · High' })
  await tab.textbox.fill('no picture')
  await tab.textbox.press('Enter')

  expect(await tab.editor.getByRole('alert').textContent()).toContain('DeepSeek-V4-Pro does not take images')
  expect(await tab.textbox.inputValue()).toBe('no picture')
  expect((await world.sessions.rows(conversation)).all).toEqual([conversation.id])
  expect(running.aborted).toBe(false)

  await tab.button('Remove red.png').click()
  await tab.textbox.press('Enter')
  expect(await world.request('no picture')).toMatchObject({ images: [], body: { model: TEXT_MODEL.model } })
})

// DSH 0.2 leaves such an image out.
it.runIf(world.line === '0.1')('refuses a model that cannot take an earlier image', async () => {
  const { id } = await world.sessions.create([RED, text('look')], 'two')
  expect(await world.edit(id, 1, 'three', { model: TEXT_MODEL })).toMatchObject({ code: 'no-history-images' })
})

it('says why an image cannot be added or sent, and creates nothing', async () => {
  const conversation = await world.sessions.create('one')
  const tab = await world.open(conversation.id)
  const alert = tab.editor.getByRole('alert')
  await tab.openEditor(0)

  await tab.transfer(tab.textbox, ['drop'], ...Array.from({ length: 21 }, () => RED))
  expect(await alert.textContent()).toContain('at most 20 images')
  expect(await removeButtons(tab).count()).toBe(0)

  await tab.transfer(tab.textbox, ['drop'], { ...RED, name: 'broken.png', data: btoa('not a picture') })
  await tab.textbox.press('Enter')
  await alert.getByText('DSH refused an attachment').waitFor()
  await tab.button('Remove broken.png').waitFor()
  expect((await world.sessions.rows(conversation)).all).toEqual([conversation.id])
})

it("leaves the composer's text and image unsent, after Cancel and after Send", BOTH_LINES, async () => {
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

it('hands back the image of a queued message, or names it', async () => {
  const { id } = await world.sessions.create()
  await world.sessions.prompt(id, 'one [hold]')
  await world.request('one [hold]')
  await world.sessions.prompt(id, [GREEN, text('queued')])
  const tab = await world.open(id)

  await tab.edit(0, 'two')

  await expect.poll(() => tab.composer.inputValue()).toBe('queued')
  await tab.page.getByRole('img', { name: 'green.png' }).or(tab.page.getByText('again: green.png')).waitFor()
})
