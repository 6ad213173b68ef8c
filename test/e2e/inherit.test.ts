// What the user sees of a new version's inheritance, on the real DSH.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { agentsAtWork, isAlive } from '../harness/agents.ts'
import { call, inBackground } from '../harness/prompts.ts'
import { until } from '../harness/sessions.ts'
import { useWorld } from '../harness/world.ts'

const world = useWorld()
const { conversationWithJob } = agentsAtWork(world)

it('names the job that will stop, keeps the other, and shows the note in the version that lost one', async () => {
  const conversation = await conversationWithJob()
  await world.sessions.say(conversation.id, inBackground('sleep 600 # <b>tests</b>'))
  const tab = await world.open(conversation.id)
  await tab.button('2 background jobs running').waitFor()

  await tab.openEditor(1)
  await tab.editor
    .getByText('Replaces 2 turns. Running work will stop. That includes the job “sleep 600 # <b>tests</b>”.')
    .waitFor()
  await tab.textbox.fill('changed')
  await tab.textbox.press('Enter')
  await tab.reply('changed').waitFor()
  await tab.button('1 background job running').waitFor()
  expect(isAlive(conversation.pid)).toBe(true)

  await tab.button('Previous version').click()
  await tab.reply('two').waitFor()
  await tab.composer.fill('back')
  await tab.composer.press('Enter')
  await tab.page.getByText('What differs from this version’s history').click()
  await tab.page.getByText('These background jobs have ended').waitFor()
})

it('keeps Send in sight on a phone when a long line arrives', async () => {
  const { id } = await conversationWithJob()
  await world.sessions.say(id, inBackground(`sleep 600 # ${'W'.repeat(60)}`))
  const tab = await world.open(id, { viewport: { width: 360, height: 740 } })
  await tab.message(1).evaluate(row => row.scrollIntoView({ block: 'end' }))
  const answer = await tab.delay('plan')
  await tab.openEditor(1)

  answer()

  const line = tab.editor.getByText('That includes the job')
  expect(await line.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0)
  const [send, composer] = [await tab.button('Send', tab.editor).boundingBox(), await tab.composer.boundingBox()]
  expect(send.y + send.height).toBeLessThan(composer.y)
})

it('turns the Plan chip off when the plan of an edited `/plan <text>` is approved', async () => {
  const { id } = await world.sessions.create()
  await world.sessions.command(id, '/plan design a parser')
  await world.sessions.idle(id)
  const tab = await world.open(id)
  const chip = tab.page.getByRole('button', { name: /^Plan mode on/ })
  await chip.waitFor()

  await tab.edit(0, call('exit_plan_mode', { plan: '# A lexer' }))
  await tab.button('Approve').click()

  await tab.page.getByText(/^Reply to: \[call exit_plan_mode/).waitFor()
  await tab.composer.waitFor()
  await expect.poll(() => chip.count()).toBe(0)
  expect(await tab.page.getByText('Running…').count()).toBe(0)
})

it('withdraws an open approval with its turn, and asks again for what was allowed once', async () => {
  const { id, path } = await world.sessions.create()
  await world.sessions.command(id, '/permission read-only')
  const write = name =>
    call('write', {
      file_path: name,
      content: 'text',
      sandbox_permissions: 'workspace-write',
      justification: `For ${name}.`,
    })
  const tab = await world.open(id)
  await world.sessions.prompt(id, write('first'))
  await tab.button('Allow once').click()
  await world.sessions.idle(id)
  await world.sessions.prompt(id, write('second'))
  await tab.page.getByText('For second.').last().waitFor()
  await tab.button('Allow once').waitFor()

  const version = await world.editAndArrive(id, 1, write('third'))

  await until(async () => (await tab.current()) === version.id)
  await tab.button('Allow once').waitFor()
  const decisions = (await world.sessions.events(id)).filter(({ type }) => type === 'approval/decided')
  expect(decisions.map(({ data }) => data.outcome)).toEqual(['allowed-once', 'cancelled'])
  expect(['first', 'second', 'third'].filter(name => existsSync(join(path, name)))).toEqual(['first'])
})

it('says what undoing a compaction costs, also on Retry', async () => {
  const { id } = await world.sessions.create(`one ${'word '.repeat(40_000)}`, 'two')
  await world.sessions.command(id, '/compact')
  const tab = await world.open(id)

  await tab.button('Retry').last().click()

  await tab.editor.getByText(/^Undoes a compaction: the request grows to about \d\d,000 tokens\.$/).waitFor()
})

it('goes back to an unloaded version in every tab, with its title and the draft that was left there', async () => {
  const elsewhere = await world.sessions.create('elsewhere')
  const conversation = await world.sessions.create('one')
  for (const [{ id }, title] of [
    [elsewhere, 'Elsewhere'],
    [conversation, 'Much edited'],
  ])
    await world.dsh.api('session.rename', { sessionId: id, title })
  const versions = [conversation.id, (await world.editAndArrive(conversation.id, 0, 'v2')).id]
  const [here, away] = [await world.open(versions[1]), await world.open(versions[1])]
  await away.composer.fill('unsent')
  await away.page.getByRole('treeitem', { name: new RegExp(elsewhere.name) }).click()
  await away.page.getByRole('treeitem', { name: /Elsewhere/ }).click()
  for (const text of ['v3', 'v4', 'v5']) versions.push((await world.editAndArrive(versions.at(-1), 0, text)).id)
  await here.reply('v5').waitFor()
  const loadings = async () =>
    (await world.sessions.events(versions[1])).filter(({ type }) => type === 'session/end-seed').length
  const before = await loadings()

  for (const text of ['v4', 'v3', 'v2']) {
    await here.button('Previous version').click()
    await here.reply(text).waitFor()
  }
  await here.page
    .getByRole('treeitem', { name: /Much edited/ })
    .first()
    .waitFor()
  await expect.poll(() => away.page.getByRole('treeitem', { name: /Much edited/ }).count()).toBe(1)
  await away.page.getByRole('treeitem', { name: /Much edited/ }).click()
  await expect.poll(() => away.composer.inputValue()).toBe('unsent')
  await away.composer.press('Enter')

  for (const tab of [here, away]) await tab.reply('unsent').waitFor()
  expect([(await world.request('unsent')).prompts, await loadings()]).toEqual([['v2', 'unsent'], before + 1])
})
