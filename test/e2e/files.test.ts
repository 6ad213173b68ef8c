// Restoring files, as a user does it.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { call } from '../harness/prompts.ts'
import { BOTH_LINES, useWorld } from '../harness/world.ts'

const world = useWorld()

const shell = command => call('bash', { command, description: 'run' })
const reader =
  ({ path }) =>
  name =>
    existsSync(join(path, name)) ? readFileSync(join(path, name), 'utf8') : null
const barOf = tab => tab.page.getByRole('region', { name: 'Files', exact: true })
const restoreSwitch = within => within.getByRole('switch', { name: 'Restore files' })

it(
  'opens the editor on Retry of a turn that appended a line, and with a restore the line is there once',
  BOTH_LINES,
  async () => {
    const conversation = await world.sessions.create(shell('echo line >> log.txt'))
    const tab = await world.open(conversation.id)

    await tab.button('Retry').click()
    await tab.editor.getByText('left as they are: log.txt').waitFor()
    expect(await restoreSwitch(tab.editor).isChecked()).toBe(false)
    await restoreSwitch(tab.editor).click()
    await tab.button('Send', tab.editor).click()

    await expect.poll(() => world.model.requests).toHaveLength(4)
    expect(reader(conversation)('log.txt')).toBe('line\n')
  },
)

it('keeps a hand edit unless it is ticked, restores only the ticked files, and undoes that after a restart', async () => {
  const conversation = await world.sessions.create(shell('echo one > a'), shell('echo two | tee a b c'))
  const read = reader(conversation)
  writeFileSync(join(conversation.path, 'a'), 'mine\n')
  const tab = await world.open(conversation.id)
  const box = name => tab.editor.getByRole('checkbox', { name, exact: true })

  await tab.openEditor(1)
  await tab.textbox.fill('instead')
  await restoreSwitch(tab.editor).click()
  await tab.button('Review files', tab.editor).click()
  await tab.editor.getByText('+mine').waitFor()
  await tab.editor.getByText('Files to restore: b, c. Left as they are: a.').waitFor()
  await box('a').check()
  await box('c').uncheck()
  await box('c').press('Enter')
  await tab.editor.getByText('Files to restore: a, b. Left as they are: c.').waitFor()
  await tab.textbox.press('Enter')
  await tab.reply('instead').waitFor()

  expect(['a', 'b', 'c'].map(read)).toEqual(['one\n', null, 'two\n'])
  expect(JSON.stringify((await world.request('instead')).body.messages)).toMatch(/still on disk: \\"c\\"/)

  await world.dsh.restart()
  await tab.page.reload()
  await tab.button('Undo restore', barOf(tab)).click()
  await expect.poll(() => ['a', 'b'].map(read)).toEqual(['mine\n', 'two\n'])
})

it('changes no file while the user looks at another attempt, and brings its files on request', BOTH_LINES, async () => {
  const conversation = await world.sessions.create(shell('echo first > code'))
  const read = reader(conversation)
  const second = await world.editAndArrive(conversation.id, 0, shell('echo second > code'))
  await world.sessions.idle(second.id)
  const tab = await world.open(second.id)
  const bar = barOf(tab)

  await tab.button('Previous version').click()
  await bar.getByText('Files that differ from this version: 1').waitFor()
  await tab.button('Review files', bar).click()
  await bar.getByText('+second').waitFor()
  expect(read('code')).toBe('second\n')

  await tab.button('Restore files', bar).click()
  await bar.getByText('Files restored: 1', { exact: true }).waitFor()
  expect(read('code')).toBe('first\n')
})

it('shows nothing about files in a plain chat', async () => {
  const { id } = await world.sessions.create('one')
  const tab = await world.open(id)

  await tab.button('Retry').click()
  await tab.button('Previous version').waitFor()
  await tab.openEditor(0)
  await expect.poll(() => tab.editor.getByRole('combobox', { name: 'Model' }).isEnabled()).toBe(true)

  expect([await restoreSwitch(tab.editor).count(), await barOf(tab).count()]).toEqual([0, 0])
})

it('starts with the switch on if Settings says so, undoes an older restore there, and clears the copies', async () => {
  const conversation = await world.sessions.create(shell('echo made > made'))
  const read = reader(conversation)
  const tab = await world.open(conversation.id)
  await restoreSwitch(await tab.openSettings()).click()
  await tab.page.keyboard.press('Escape')

  await tab.openEditor(0)
  await tab.editor.getByText('Files to restore: made.').waitFor()
  await tab.textbox.fill('instead')
  await tab.textbox.press('Enter')
  await barOf(tab).waitFor()
  await world.sessions.say(await tab.current(), 'later')
  await barOf(tab).waitFor({ state: 'hidden' })
  expect(read('made')).toBeNull()

  const settings = await tab.openSettings()
  await settings.getByText(/^Restore, .*made$/).click()
  await tab.button('Undo restore', settings).click()
  await settings.getByText(/^Undo, .*made$/).waitFor()
  await tab.button('Clear', settings).click()
  await tab.button('Clear for good', settings).click()
  await settings.getByText('Restores in the open conversation').waitFor({ state: 'hidden' })
  expect(read('made')).toBe('made\n')
  await world.call('setPreference', { key: 'restoreFiles' })
})
