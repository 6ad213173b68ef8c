import { rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { TEXT_MODEL } from '../harness/dsh.ts'
import { BLUE, GREEN, png, RED } from '../harness/images.ts'
import { useWorld } from '../harness/world.ts'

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
  await world.sessions.idle(await tab.current())
  await tab.edit(0, 'what is this?')

  expect((await world.request('what is this?')).images).toEqual(bytes(RED))
  expect(world.model.requests.map(request => request.images)).toEqual([bytes(RED), bytes(RED), bytes(RED)])
})

it('removes, drops, pastes and picks images without touching the composer, and keeps their bytes over a reload', async () => {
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
  const onDisk = join(world.dsh.folder, picked.name)
  await writeFile(onDisk, picked.data, 'base64')
  await (await chooser).setFiles(onDisk)

  await tab.button('Remove picked.png').waitFor()
  expect(await tab.page.locator('[data-composer-seat] img').count()).toBe(0)
  expect(await tab.page.getByText('Drag images here').count()).toBe(0)
  await tab.draftsSaved()
  await rm(onDisk)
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
  await tab.editor.getByText('Running work will stop.').waitFor()
  await tab.textbox.fill('no picture')
  await tab.textbox.press('Enter')

  expect(await tab.editor.getByRole('alert').textContent()).toContain('DeepSeek-V4-Pro does not take images')
  expect(await tab.textbox.inputValue()).toBe('no picture')
  expect((await world.sessions.rows(conversation)).all).toEqual([conversation.id])
  expect(running.aborted).toBe(false)

  await tab.button('Remove red.png').click()
  await tab.editor.getByText('Running work will stop.').waitFor()
  await tab.textbox.press('Enter')
  expect(await world.request('no picture')).toMatchObject({ images: [], body: { model: TEXT_MODEL.model } })
})

// DSH 0.2 leaves such an image out.
it.runIf(world.line === '0.1')('refuses a model that cannot take an earlier image', async () => {
  const { id } = await world.sessions.create([RED, text('look')], 'two')
  expect(await world.edit(id, 1, 'three', { model: TEXT_MODEL })).toMatchObject({ code: 'no-history-images' })
})

it('names each file that cannot be added, keeps the rest, and creates nothing for one that DSH refuses', async () => {
  const conversation = await world.sessions.create('one')
  const tab = await world.open(conversation.id)
  const alert = tab.editor.getByRole('alert')
  await tab.openEditor(0)

  const broken = { ...RED, name: 'broken.png', data: btoa('not a picture') }
  const notes = { name: 'notes.txt', mediaType: 'text/plain', data: btoa('notes') }
  const misnamed = { ...BLUE, name: 'blue.jpg', mediaType: 'image/jpeg' }
  await tab.transfer(tab.textbox, ['drop'], broken, GREEN, notes, misnamed)
  expect(await alert.textContent()).toMatch(/broken\.png\. It is damaged.*notes\.txt\. DSH takes only/)
  expect(await removeButtons(tab).count()).toBe(2)

  await tab.transfer(tab.textbox, ['drop'], ...Array.from({ length: 19 }, () => RED))
  await alert.getByText('Not added: red.png. A message can have at most 20 images.').waitFor()
  expect(await removeButtons(tab).count()).toBe(20)

  const garble = route => route.continue({ postData: route.request().postData().replace(GREEN.data, broken.data) })
  await tab.page.route('**/chat-edit/edit', garble, { times: 1 })
  await tab.textbox.fill('two')
  await tab.textbox.press('Enter')
  await alert.getByText('DSH refused an attachment').waitFor()
  await tab.button('Remove green.png').waitFor()
  expect((await world.sessions.rows(conversation)).all).toEqual([conversation.id])

  await tab.textbox.press('Enter')
  expect((await world.request('two')).images.slice(0, 3)).toEqual(bytes(GREEN, BLUE, RED))
})
