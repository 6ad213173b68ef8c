import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { parse } from 'yaml'
import { projectRoot } from '../harness/dsh.ts'
import { RED } from '../harness/images.ts'
import { useWorld } from '../harness/world.ts'

const world = useWorld()

const withImage = [RED, { type: 'text', text: 'look' }]
const pencils = tab =>
  tab.messages.evaluateAll(rows => rows.map(row => row.querySelector('[aria-label="Edit message"]') !== null))
const configOf = async name => parse(await readFile(join(projectRoot, 'patches', name), 'utf8'))[0].config

it('refuses each kind of message that the config forbids, and an open page draws no pencil on it', async () => {
  const { id } = await world.sessions.create('first')
  await world.sessions.prompt(id, [RED, { type: 'text', text: 'later [hold]' }])
  await world.request('later [hold]')
  await world.sessions.prompt(id, 'steering', 'steer')
  world.model.release()
  await world.sessions.idle(id)
  const tab = await world.open(id)

  for (const [config, key, forbidden] of [
    [{ editable: { first: false } }, 'editable.first', 0],
    [{ editable: { followUp: false } }, 'editable.followUp', 1],
    [{ editable: { steering: false } }, 'editable.steering', 2],
    [{ attachments: { images: 'block' } }, 'attachments.images', 1],
  ]) {
    await world.configure(config)

    await expect.poll(() => pencils(tab)).toEqual([0, 1, 2].map(index => index !== forbidden))
    for (const index of [0, 1, 2]) {
      const result = await world.edit(id, index, 'changed', { archive: false })
      expect(result).toMatchObject(index === forbidden ? { code: 'not-editable', detail: key } : { ok: true })
    }
  }
})

it('with stopActivity off, leaves the original running and in the sidebar', async () => {
  await world.configure({ stopActivity: false })
  const conversation = await world.sessions.create()
  await world.sessions.prompt(conversation.id, 'one [hold]')
  const old = await world.request('one [hold]')
  const tab = await world.open(conversation.id)

  await tab.edit(0, 'two')

  await tab.page.getByText('still has work running').waitFor()
  expect(old.aborted).toBe(false)
  expect((await world.sessions.rows(conversation)).visible).toHaveLength(2)
})

it('takes a change without harming a branch that is running', async () => {
  const { id } = await world.sessions.create('one')
  const { value } = await world.edit(id, 0, 'two [hold]', { archive: false })
  const request = await world.request('two [hold]')

  await world.configure({ attachments: { allowAdding: false } })
  expect(await world.edit(id, 0, 'three', { added: [RED] })).toMatchObject({ code: 'adding-off' })
  world.model.release()
  await world.sessions.idle(value.sessionId)

  expect(request.aborted).toBe(false)
  expect((await world.sessions.events(value.sessionId)).at(-1).data.reason).toEqual({ kind: 'completed' })
})

describe('the ready-made layers', () => {
  it('are all tested here', async () => {
    expect(await readdir(join(projectRoot, 'patches'))).toEqual([
      'careful.yml',
      'conversation-only.yml',
      'keep-originals.yml',
      'text-only.yml',
    ])
  })

  it('text-only drops images and says so, also instead of a retry, and takes no new ones', async () => {
    await world.configure(await configOf('text-only.yml'))
    const { id } = await world.sessions.create(withImage)
    const tab = await world.open(id)

    await tab.button('Retry').click()
    await tab.editor.getByText('Attachments will be dropped.').waitFor()
    expect(await tab.button('Add attachment').count()).toBe(0)
    await tab.transfer(tab.textbox, ['paste'], RED)
    await tab.editor.getByRole('alert').getByText('does not allow adding').waitFor()

    await world.edit(id, 0, 'no image', { keep: [0] })
    expect((await world.request('no image')).images).toEqual([])
  })

  it('conversation-only records no file, and sends the model no note', async () => {
    await world.configure(await configOf('conversation-only.yml'))
    const { id } = await world.sessions.create('[call write {"file_path":"a.txt","content":"a"}]')
    const { files } = (await world.call('plan', { sessionId: id, seq: (await world.sessions.typed(id))[0].seq })).value

    await world.editAndArrive(id, 0, 'instead')

    expect(files).toMatchObject({ files: [], gaps: ['off'] })
    expect(JSON.stringify((await world.request('instead')).body.messages)).not.toContain('other versions')
  })

  it('careful needs Ctrl+Enter, ignores a double-click and waits for the agent', async () => {
    await world.configure(await configOf('careful.yml'))
    const { id } = await world.sessions.create()
    await world.sessions.prompt(id, 'one [hold]')
    const tab = await world.open(id)
    await tab.page.getByRole('tab', { name: 'Versions' }).waitFor()
    await expect.poll(() => pencils(tab)).toEqual([false])
    expect(await world.edit(id, 0, 'two')).toMatchObject({ code: 'not-editable', detail: 'editable.whileRunning' })
    world.model.release()
    await tab.button('Edit message').waitFor()

    await tab.message(0).getByText('one').dblclick()
    expect(await tab.editor.count()).toBe(0)
    await tab.edit(0, 'two')
    await tab.textbox.press('Control+Enter')

    expect((await world.request('two\n')).prompts).toEqual(['two\n'])
  })

  it('keep-originals, given with --patch, keeps every row', async () => {
    await world.dsh.stop()
    await world.dsh.start('--patch', join(projectRoot, 'patches', 'keep-originals.yml'))
    const conversation = await world.sessions.create('one')
    const tab = await world.open(conversation.id)
    const arrived = tab.page.waitForResponse(/chat-edit\/arrived/)

    await tab.edit(0, 'two')
    await arrived

    expect((await world.sessions.rows(conversation)).visible).toHaveLength(2)
    await world.dsh.restart()
  })
})

it('boots on a bad config, says what is wrong, edits nothing, and still restores an original', async () => {
  const conversation = await world.sessions.create('one')
  const edited = await world.editAndArrive(conversation.id, 0, 'two')
  await world.configure({ archiveOrignal: false, editor: { sendKey: 'return' } })
  world.dsh.output = ''
  await world.dsh.restart()
  const problems = ['did you mean "archiveOriginal"?', 'editor.sendKey: found "return". Allowed: enter, mod-enter']

  const tab = await world.open(edited.id)
  await tab.page.getByText('2/2').waitFor()
  expect(await pencils(tab)).toEqual([false])
  expect(await world.edit(edited.id, 0, 'three')).toMatchObject({ code: 'editing-off' })
  const settings = await tab.openSettings()
  await settings.getByRole('alert').getByText(`fixed in ${world.dsh.profile}/cordis.patch.yml:`).waitFor()
  for (const problem of problems) {
    expect(world.dsh.output).toContain(problem)
    expect(await settings.getByRole('alert').textContent()).toContain(problem)
  }

  await tab.button('Restore', settings.getByRole('listitem').filter({ hasText: /^one/ }).first()).click()
  await expect.poll(async () => (await world.sessions.rows(conversation)).visible).toHaveLength(2)
})
