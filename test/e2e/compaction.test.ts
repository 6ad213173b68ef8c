// DSH compacts at the start of a turn, before the message is in the log. This model's window is small, so that it does.
import { expect, it } from 'vitest'
import { VISION_MODEL } from '../harness/dsh.ts'
import { useWorld } from '../harness/world.ts'

const models = [{ id: VISION_MODEL.model, contextWindow: 40_000 }]
const world = useWorld({ rows: [{ id: 'llm-deepseek', config: { models } }] })

const words = count => 'word '.repeat(count)
const isCompacting = async sessionId =>
  (await world.sessions.events(sessionId)).findLast(({ type }) => type.startsWith('compaction/'))?.type ===
  'compaction/start'

it('opens a version that begins with a slow compaction, lets the user stop it, and hands the message back', async () => {
  const conversation = await world.sessions.create(`[slow summary] ${words(8000)}`, words(20_000))
  const visible = async () => (await world.sessions.rows(conversation)).visible
  await world.sessions.prompt(conversation.id, 'three')
  await expect.poll(() => isCompacting(conversation.id)).toBe(true)
  await expect.poll(() => (world.model.release(), world.model.requests.at(-1).prompts.at(-1))).toBe('three')
  await world.sessions.idle(conversation.id)
  const tab = await world.open(conversation.id)

  await tab.edit('three', 'changed')
  await expect.poll(visible).not.toContain(conversation.id)
  await expect.poll(async () => isCompacting(await tab.current())).toBe(true)
  await tab.composer.fill('typed meanwhile')
  await tab.page.getByRole('button', { name: /^Stop/ }).click()

  await expect.poll(() => tab.composer.inputValue()).toBe('typed meanwhile\n\nchanged')
  await tab.composer.fill('changed at last')
  await tab.composer.press('Enter')
  await expect.poll(() => (world.model.release(), world.model.requests.at(-1).prompts.at(-1))).toBe('changed at last')
  await tab.message('changed at last').getByText('2/2').waitFor()
  expect(world.model.requests.at(-1).prompts).toEqual([
    expect.stringContaining('SUMMARY'),
    words(20_000),
    'changed at last',
  ])
  expect(await visible()).toEqual([await tab.current()])
})
