// Correcting a reply, removing a turn and redoing a step, as a user does them.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { call } from '../harness/prompts.ts'
import { BOTH_LINES, useWorld } from '../harness/world.ts'

const world = useWorld()

const shell = command => call('bash', { command, description: 'run' })
const read = ({ path }, name) => (existsSync(join(path, name)) ? readFileSync(join(path, name), 'utf8') : null)
const lastRequest = () => JSON.stringify(world.model.requests.at(-1).body.messages)
const counters = tab => tab.page.locator('.ce-arrows').allTextContents()

async function choose(tab, turn, item) {
  await tab.button('More actions').nth(turn).click()
  await tab.page.getByRole('menuitem', { name: item }).click()
}

async function say(tab, text) {
  await tab.composer.fill(text)
  await tab.composer.press('Enter')
  await tab.reply(text).waitFor()
}

it(
  'corrects a reply in place, marks it, keeps the later turn, and leads back to the original',
  BOTH_LINES,
  async () => {
    const { id } = await world.sessions.create('one', 'two')
    const tab = await world.open(id)
    const box = tab.page.getByRole('form', { name: 'Reply editor' }).getByRole('textbox', { name: 'Corrected reply' })

    await choose(tab, 0, 'Correct reply')
    expect(await box.inputValue()).toBe('Reply to: one')
    await box.fill('It is <b>42</b>.')
    await box.press('Escape')
    await tab.reply('one').waitFor()
    await choose(tab, 0, 'Correct reply Unsent draft')
    expect(await box.inputValue()).toBe('It is <b>42</b>.')
    await tab.button('Save').click()

    await tab.page.getByText('Corrected by you').waitFor()
    await expect.poll(() => counters(tab)).toEqual(['2/2'])
    expect(world.model.requests).toHaveLength(2)
    await say(tab, 'three')
    expect(lastRequest()).toMatch(/"one".*It is <b>42<\/b>\..*Reply to: two.*"three"/)
    expect(lastRequest()).not.toContain('Reply to: one')

    await tab.edit('two', 'second')
    await expect.poll(() => counters(tab)).toEqual(['2/2', '2/2'])
    await tab.button('Previous version').first().click()
    await tab.reply('one').waitFor()
    expect([await tab.current(), await counters(tab)]).toEqual([id, ['1/2']])
    expect(await tab.page.getByText('Corrected by you').count()).toBe(0)
  },
)

it('removes a turn in one step, and Undo brings it back', BOTH_LINES, async () => {
  const { id } = await world.sessions.create('one', 'two', 'three')
  const tab = await world.open(id)

  await choose(tab, 1, 'Remove turn')

  await expect.poll(() => tab.messages.count()).toBe(2)
  await tab.message('three').getByText('2/2').waitFor()
  await tab.button('Undo').click()
  await tab.message('two').getByText('1/2').waitFor()
  expect([await tab.current(), world.model.requests.length]).toEqual([id, 3])

  await tab.page.getByRole('tab', { name: 'Versions' }).click()
  await tab.page.getByRole('treeitem').filter({ hasText: 'Turn removed: two' }).waitFor()
})

it('offers the files that only the removed turn changed, and tells the model of the rest, on a retry too', async () => {
  const conversation = await world.sessions.create(
    'one',
    shell('echo bad | tee own shared'),
    shell('echo later >> shared'),
  )
  const tab = await world.open(conversation.id)
  const dialog = tab.page.getByRole('dialog', { name: 'Remove turn' })

  await choose(tab, 1, 'Remove turn')
  await dialog.getByText('Changed by this turn, and left as they are: own, shared.').waitFor()
  await dialog.getByRole('switch', { name: 'Restore files' }).click()
  await dialog.getByText('Files to restore: own. Left as they are: shared.').waitFor()
  await tab.button('Remove', dialog).click()

  await expect.poll(() => tab.messages.count()).toBe(2)
  expect([read(conversation, 'own'), read(conversation, 'shared')]).toEqual([null, 'bad\nlater\n'])
  await tab.page.getByRole('region', { name: 'Files' }).getByText('Files restored: 1', { exact: true }).waitFor()
  const note = () => world.model.requests.at(-1).body.messages.at(-2).content
  await say(tab, 'four')
  expect(note()).toContain('still on disk: "shared"\n')
  await world.editAndArrive(await tab.current(), -1, undefined)
  expect(note()).toContain('still on disk: "shared"\n')
})

it('redoes step 12 of 20, and runs none of the first 11 again', BOTH_LINES, async () => {
  const { id } = await world.sessions.create('[steps 20]')
  const twelfth = world.model.requests[11].body.messages
  const tab = await world.open(id)
  const form = tab.page.getByRole('form', { name: 'Redo from here' })
  world.model.requests.length = 0

  await tab.button('Redo from here').nth(11).click()
  await form.getByText('Replaces 10 steps, from this one on.').waitFor()
  await tab.button('Redo', form).click()

  await expect.poll(() => counters(tab)).toEqual(['2/2'])
  await tab.reply('[steps 20]').waitFor()
  expect(world.model.requests).toHaveLength(10)
  expect(world.model.requests[0].body.messages.slice(0, -1)).toEqual(twelfth)
})

it('puts files back to a step, or else tells the model what the replaced steps left', async () => {
  const conversation = await world.sessions.create('one', shell('echo line >> log.txt'))
  const tab = await world.open(conversation.id)
  const form = tab.page.getByRole('form', { name: 'Redo from here' })

  await tab.button('Redo from here').first().click()
  await form.getByRole('textbox', { name: 'Guidance' }).fill('Leave it.')
  await form.getByText('left as they are: log.txt').waitFor()
  await tab.button('Redo', form).click()
  await tab.reply('Leave it.').waitFor()
  expect(lastRequest()).toContain('still on disk: \\"log.txt\\"')

  await tab.button('Previous version').click()
  await tab.button('Redo from here').first().click()
  await form.getByRole('switch', { name: 'Restore files' }).click()
  await tab.button('Redo', form).click()
  await expect.poll(() => counters(tab)).toEqual(['3/3'])
  await world.sessions.idle(await tab.current())
  expect(read(conversation, 'log.txt')).toBe('line\n')
  await say(tab, 'next')
  expect(lastRequest()).not.toContain('still on disk')
})

it('asks an answered question again, and the model gets only the new answer', async () => {
  const question = { id: 'q', question: 'Which?', options: [{ label: 'Tea' }, { label: 'Coffee' }] }
  const { id } = await world.sessions.create('one')
  const tab = await world.open(id)
  async function answer(label) {
    await tab.page.locator('[data-composer-seat]').getByText(label, { exact: true }).click()
    await tab.button('Submit').click()
    await world.sessions.idle(await tab.current())
  }
  await world.sessions.prompt(id, call('ask_user_question', { questions: [question] }))
  await answer('Tea')

  await tab.button('Redo from here').first().click()
  await tab.page.getByText('ask its question again').waitFor()
  await tab.button('Redo').click()
  await answer('Coffee')

  const results = world.model.requests.at(-1).body.messages.filter(({ role }) => role === 'tool')
  expect(results.map(({ content }) => JSON.parse(content).answers[0].selected)).toEqual([['Coffee']])
})

it('offers none of this when the config turns it off', async () => {
  const { id } = await world.sessions.create('[steps 1]')
  await world.configure({ editable: { replies: false } })
  const tab = await world.open(id)

  await tab.button('More actions').click()

  await expect.poll(() => tab.page.getByRole('menuitem').allTextContents()).toEqual(['Retry with…'])
  expect(await tab.button('Redo from here').count()).toBe(0)
})
