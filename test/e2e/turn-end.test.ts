import { expect, it } from 'vitest'
import { BOTH_LINES, useWorld } from '../harness/world.ts'

const world = useWorld()

const BUTTONS = ["Edit this turn's message", 'Retry', 'More actions']
const countButtons = tab => Promise.all(BUTTONS.map(name => tab.button(name).count()))

it('retries with another model, by keyboard alone', BOTH_LINES, async () => {
  const tab = await world.open((await world.sessions.create('one')).id)
  const item = name => tab.page.getByRole('menuitem', { name })

  await tab.button('More actions').press('Enter')
  await item('Retry with…').and(tab.page.locator(':focus')).press('ArrowRight')
  await item(/pro/i).press('Enter')

  await tab.page.getByText('2/2').waitFor()
  await expect
    .poll(() => world.model.requests.map(({ body, prompts }) => [body.model, ...prompts]))
    .toEqual([
      ['deepseek-v4-flash', 'one'],
      ['deepseek-v4-pro', 'one'],
    ])
})

it('has each button once, however a turn ended, and only the menu where there is no message', BOTH_LINES, async () => {
  const { id } = await world.sessions.create()
  const inTool = '[call bash {"command":"sleep 60","description":"Wait"}]'
  const count = async type => (await world.sessions.events(id)).filter(event => event.type === type).length
  async function stop(prompt, type) {
    const before = await count(type)
    await world.sessions.prompt(id, prompt)
    await world.request(prompt)
    await expect.poll(() => count(type)).toBeGreaterThan(before + (type === 'tool/call' ? 0 : 2))
    await world.dsh.api('session.cancel', { sessionId: id })
    await world.sessions.idle(id)
  }
  await stop(inTool, 'tool/call')
  await stop('in mid-reply [hold]', 'assistant/chunk')
  await world.sessions.say(id, '[call bash {"command":"sleep 0.5","description":"Wait","run_in_background":true}]')
  // The job's end begins a fourth turn.
  await expect.poll(() => count('turn/end')).toBe(4)
  const tab = await world.open(id)

  await expect.poll(() => tab.page.locator('[data-turn-tail]').count()).toBe(3)
  await expect.poll(() => countButtons(tab)).toEqual([3, 3, 4])
  expect(await tab.button('Retry', tab.messages).count()).toBe(0)
  await tab.button("Edit this turn's message").first().click()
  expect(await tab.textbox.inputValue()).toBe(inTool)
})
