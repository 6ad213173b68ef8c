import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { TEXT_MODEL, VISION_MODEL } from '../harness/dsh.ts'
import { GREEN } from '../harness/images.ts'
import { until } from '../harness/sessions.ts'
import { BOTH_LINES, useWorld } from '../harness/world.ts'

const world = useWorld()

const TOOL = '[call bash {"command":"echo hi","description":"greet"}]'
const write = name => `[call write {"file_path":"${name}","content":"by the agent"}]`
const visible = async conversation => (await world.sessions.rows(conversation)).visible
const everything = request => JSON.stringify(request.body.messages)

/** Edits through the endpoint, waits for the reply, and gives the branch with the request that the model got. */
async function editAndFinish(sessionId, index, text, extra) {
  const result = await world.edit(sessionId, index, text, { archive: false, ...extra })
  expect(result).toMatchObject({ ok: true })
  const request = await world.request(text)
  await world.sessions.idle(result.value.sessionId)
  return { id: result.value.sessionId, request }
}

describe('in the browser', () => {
  it(
    'continues from a middle, last and first message, with one request each and one sidebar row',
    BOTH_LINES,
    async () => {
      const conversation = await world.sessions.create('one', 'code is 7391', 'three')
      await world.dsh.api('session.rename', { sessionId: conversation.id, title: 'Renamed later' })
      const tab = await world.open(conversation.id)
      world.model.requests.length = 0

      for (const [index, text] of [
        [1, 'hello'],
        [1, 'again'],
        [0, 'anew'],
      ]) {
        await tab.edit(index, text)
        await tab.reply(text).waitFor()
        await expect.poll(() => visible(conversation)).toEqual([await tab.current()])
      }

      expect(world.model.requests.map(request => request.prompts)).toEqual([
        ['one', 'hello'],
        ['one', 'again'],
        ['anew'],
      ])
      expect(world.model.requests.map(everything).join()).not.toContain('7391')
      expect(await tab.messages.count()).toBe(1)
      await expect.poll(() => tab.page.getByRole('treeitem', { name: /Renamed later/ }).count()).toBe(1)
      expect([...tab.warnings, ...tab.errors]).toEqual([])
    },
  )

  it(
    'stops a streaming reply first, and hands the queue and the unsent text back to the composer',
    BOTH_LINES,
    async () => {
      const conversation = await world.sessions.create('one')
      const tab = await world.open(conversation.id)
      await world.sessions.prompt(conversation.id, 'two [hold]')
      const old = await world.request('two [hold]')
      await world.sessions.prompt(conversation.id, [GREEN, { type: 'text', text: 'queued' }])
      await tab.composer.fill('later')

      await tab.openEditor('two')
      await tab.editor.getByText('Running work will stop.').waitFor()
      await tab.textbox.fill('three')
      await tab.textbox.press('Enter')
      await tab.reply('three').waitFor()

      await expect.poll(() => tab.composer.inputValue()).toBe('later\n\nqueued')
      await expect.poll(() => visible(conversation)).toEqual([await tab.current()])
      await tab.page.getByRole('img', { name: 'green.png' }).or(tab.page.getByText('again: green.png')).waitFor()
      expect(old.aborted).toBe(true)
      expect(world.model.requests.map(request => request.prompts.at(-1))).toEqual(['one', 'two [hold]', 'three'])

      await tab.page.reload()
      await tab.reply('three').waitFor()
      await expect.poll(() => tab.composer.inputValue()).toBe('later\n\nqueued')
    },
  )

  it('leaves the original working and in the sidebar when "Archive original" is off', async () => {
    const conversation = await world.sessions.create()
    await world.sessions.prompt(conversation.id, 'one [hold]')
    const old = await world.request('one [hold]')
    const tab = await world.open(conversation.id)

    await tab.openEditor(0)
    await tab.editor.getByRole('switch', { name: 'Archive original' }).click()
    await tab.editor.getByText('Another version still works on the same files.').waitFor()
    await tab.textbox.fill('two')
    await tab.button('Send', tab.editor).click()
    await tab.reply('two').waitFor()

    expect(old.aborted).toBe(false)
    expect(await visible(conversation)).toHaveLength(2)
    await tab.openEditor(0)
    expect(await tab.editor.getByRole('switch').isChecked()).toBe(true)
  })

  it('keeps exactly the earlier turns when only the end of the history is loaded, and offers no Retry beside them', async () => {
    const prompts = Array.from({ length: 24 }, (_, turn) => `turn ${turn + 1}. ${TOOL}`)
    const conversation = await world.sessions.create(...prompts)
    const tab = await world.open(conversation.id)
    await Promise.all([tab.button('Load earlier').waitFor(), tab.button('Edit message', tab.message(0)).waitFor()])
    expect(await tab.messages.count()).toBeLessThan(24)
    expect(await tab.button('Retry', tab.messages).count()).toBe(0)

    await tab.edit('turn 23.', 'changed')

    expect((await world.request('changed')).prompts).toEqual([...prompts.slice(0, 22), 'changed'])
  })

  it('edits a steering message, and the message whose turn it steered', async () => {
    const conversation = await world.sessions.create()
    await world.sessions.prompt(conversation.id, 'A [hold]')
    await world.request('A [hold]')
    await world.sessions.prompt(conversation.id, 'steer one', 'steer')
    await world.sessions.prompt(conversation.id, 'steer two', 'steer')
    world.model.release()
    await world.sessions.idle(conversation.id)
    const tab = await world.open(conversation.id)
    world.model.requests.length = 0

    await tab.edit('steer two', 'C')
    await tab.reply('C').waitFor()
    await tab.edit('A [hold]', 'D')
    await tab.reply('D').waitFor()

    expect(world.model.requests.map(request => request.prompts)).toEqual([['A [hold]', 'steer one', 'C'], ['D']])
    expect(everything(world.model.requests[0])).toContain('Reply to: A [hold]')
  })

  it('uses the model and effort chosen in the editor for that version alone', async () => {
    const conversation = await world.sessions.create('one [fail]')
    const defaults = await readFile(join(world.dsh.home, 'settings.yaml'), 'utf8')
    const tab = await world.open(conversation.id)
    world.model.requests.length = 0

    await tab.openEditor(0)
    const select = tab.editor.getByRole('combobox', { name: 'Model' })
    await expect.poll(() => select.locator('option:checked').textContent()).toBe('DeepSeek-V4-Flash · High')
    await select.selectOption({ label: 'DeepSeek-V4-Pro · Low' })
    await tab.button('Send', tab.editor).click()
    await tab.page.getByText('2/2').waitFor()
    await tab.page.locator('[data-composer-seat]').getByText('DeepSeek-V4-Pro').waitFor()
    await world.sessions.idle(await tab.current())
    await world.sessions.say(await tab.current(), 'next')

    const used = world.model.requests.map(({ body }) => [body.model, body.reasoning_effort])
    expect(used).toEqual([
      [TEXT_MODEL.model, 'low'],
      [TEXT_MODEL.model, 'low'],
    ])
    expect((await world.dsh.api('session.models', { sessionId: conversation.id })).current).toMatchObject(VISION_MODEL)
    expect(await readFile(join(world.dsh.home, 'settings.yaml'), 'utf8')).toBe(defaults)
  })

  it('says that files are left as they are, and leaves a change made by hand alone', async () => {
    const conversation = await world.sessions.create('one', write('a.txt'))
    const file = join(conversation.path, 'a.txt')
    expect(await readFile(file, 'utf8')).toBe('by the agent')
    await writeFile(file, 'by hand')
    const tab = await world.open(conversation.id)

    await tab.openEditor(1)
    await tab.editor.getByText('left as they are').waitFor()
    await tab.textbox.fill('two')
    await tab.textbox.press('Enter')
    await tab.reply('two').waitFor()

    expect(await readFile(file, 'utf8')).toBe('by hand')
  })
})

describe('the history that the model gets', BOTH_LINES, () => {
  it('is the same request as the original, but for the message, with workspace instructions once', async () => {
    const conversation = await world.sessions.create()
    await writeFile(join(conversation.path, 'AGENTS.md'), 'Answer like a pirate.')
    for (const prompt of ['first', `second [think] ${TOOL}`, 'ORIGINAL'])
      await world.sessions.say(conversation.id, prompt)
    const swapped = (request, from, to) => JSON.parse(JSON.stringify(request.body).replace(`"${from}"`, `"${to}"`))

    const last = await editAndFinish(conversation.id, 2, 'EDITED')
    const first = await editAndFinish(conversation.id, 0, 'anew')

    expect(last.request.body).toEqual(swapped(await world.request('ORIGINAL'), 'ORIGINAL', 'EDITED'))
    expect(first.request.body).toEqual(swapped(await world.request('first'), 'first', 'anew'))
  })

  it('ends before a message that had been queued, and runs none that were queued after it', async () => {
    const { id } = await world.sessions.create()
    await world.sessions.prompt(id, 'one [hold]')
    await world.request('one [hold]')
    for (const prompt of ['two', 'three']) await world.sessions.prompt(id, prompt)
    world.model.release()
    await world.sessions.idle(id)
    world.model.requests.length = 0

    await editAndFinish(id, 1, 'changed')

    expect(world.model.requests.map(request => request.prompts)).toEqual([['one [hold]', 'changed']])
  })

  it.each(['[silent]', '[hold]'])('drops the reply that was stopped, with %s', async tag => {
    const { id } = await world.sessions.create()
    await world.sessions.prompt(id, `one ${tag}`)
    await world.request(`one ${tag}`)
    if (tag === '[hold]')
      await until(async () => (await world.sessions.events(id)).some(event => event.type === 'assistant/chunk'))
    await world.dsh.api('session.cancel', { sessionId: id })
    await world.sessions.idle(id)

    const { request } = await editAndFinish(id, 0, 'two')

    expect(request.prompts).toEqual(['two'])
    expect(everything(request)).not.toContain('Reply to')
  })

  it('keeps a failed turn that came before the message', async () => {
    const { id } = await world.sessions.create('one [fail]', 'two')
    expect((await editAndFinish(id, 1, 'three')).request.prompts).toEqual(['one [fail]', 'three'])
  })

  it('is the real history before a compaction and the summary after it, and can be compacted again', async () => {
    const { id } = await world.sessions.create('one [long]', 'two [long]', 'three [long]', 'four [long]')
    expect((await world.sessions.command(id, '/compact')).result.kind).toBe('success')
    await world.sessions.say(id, 'five')

    const before = await editAndFinish(id, 1, 'early [long]')
    const after = await editAndFinish(id, 4, 'late')

    expect(before.request.prompts).toEqual(['one [long]', 'early [long]'])
    expect(everything(after.request)).toContain('SUMMARY')
    expect(after.request.prompts).not.toContain('one [long]')
    await world.sessions.say(before.id, 'more')
    expect((await world.sessions.command(before.id, '/compact')).result.kind).toBe('success')
  })

  it('holds a skill that the message named, and one that the edit adds, once each', async () => {
    const { id, path } = await world.sessions.create()
    for (const name of ['alpha', 'beta']) {
      await mkdir(join(path, '.dsh/skills', name), { recursive: true })
      const skill = `---\nname: ${name}\ndescription: A skill.\n---\nSteps of ${name}.`
      await writeFile(join(path, '.dsh/skills', name, 'SKILL.md'), skill)
    }
    await world.sessions.say(id, '/alpha please')

    const { value } = await world.edit(id, 0, '/alpha and /beta please')
    await world.sessions.idle(value.sessionId)

    const sent = JSON.stringify(world.model.requests.at(-1).body.messages)
    expect(sent.match(/Steps of \w+/g)).toEqual(['Steps of alpha', 'Steps of beta'])
  })

  it('takes a slash command as text', async () => {
    const { id } = await world.sessions.create('one', 'two')
    const branch = await editAndFinish(id, 1, '/compact')
    expect((await world.sessions.events(branch.id)).map(event => event.type)).not.toContain('command/run')
  })
})

describe('the settings of the new version', BOTH_LINES, () => {
  it('stays Read Only when that was set after the message', async () => {
    const conversation = await world.sessions.create('one')
    await world.sessions.command(conversation.id, '/permission read-only')

    const branch = await editAndFinish(conversation.id, 0, write('b.txt'))

    expect((await world.sessions.history(branch.id)).projections.values.permissions.currentValue).toBe('read-only')
    await expect(readFile(join(conversation.path, 'b.txt'))).rejects.toThrow('ENOENT')
  })

  it('plans if plan mode is on now, or was on when the message ran', async () => {
    const { id } = await world.sessions.create('before')
    const plans = async index => {
      const branch = await editAndFinish(id, index, crypto.randomUUID())
      return (await world.sessions.history(branch.id)).projections.values.plan.active
    }
    await world.sessions.command(id, '/plan')
    await world.sessions.say(id, 'planned')
    expect(await plans(0)).toBe(true)

    await world.sessions.command(id, '/plan off')
    expect([await plans(0), await plans(1)]).toEqual([false, true])
  })

  it('edits a session that is cold after a restart, and every version loads after another', async () => {
    const { id } = await world.sessions.create('one', 'two')
    await world.dsh.restart()
    const branch = await editAndFinish(id, 1, 'three')
    await world.dsh.restart()

    for (const sessionId of [id, branch.id]) await world.sessions.say(sessionId, 'more')

    const prompts = world.model.requests.slice(-2).map(request => request.prompts)
    expect(prompts).toEqual([
      ['one', 'two', 'more'],
      ['one', 'three', 'more'],
    ])
  })

  // Last, since DSH's own picker changes the default model.
  it('uses the model and effort that the composer shows, though no turn has used them yet', async () => {
    const { id } = await world.sessions.create('one', 'two')
    await world.dsh.api('session.selectModel', { sessionId: id, ...TEXT_MODEL, reasoningEffort: 'off' })

    const { request } = await editAndFinish(id, 1, `hello ${TOOL}`)

    expect(request.body).toMatchObject({ model: TEXT_MODEL.model, thinking: { type: 'disabled' } })
    expect(world.model.requests.at(-1).body).toMatchObject({ model: TEXT_MODEL.model, thinking: { type: 'disabled' } })
  })
})
