import { describe, expect, it } from 'vitest'
import { BOTH_LINES, useWorld } from '../harness/world.ts'

const world = useWorld()

const visible = async conversation => (await world.sessions.rows(conversation)).visible
const counters = async tab => (await tab.messages.allInnerTexts()).map(text => /\d+\/\d+/.exec(text)?.[0] ?? '')
const focused = tab => tab.page.evaluate(() => document.activeElement.ariaLabel)

/** Edits as the editor does, archiving included, and gives the new session. */
async function revise(sessionId, index, text, extra) {
  const { id } = await world.editAndArrive(sessionId, index, text, extra)
  if (!text.includes('[hold]')) await world.sessions.idle(id)
  return id
}

describe('arrows', () => {
  it('count an edit of an edit as a sibling, and lead back to all later turns after a restart', async () => {
    const conversation = await world.sessions.create('one', 'a', 'three', 'four', 'five')
    const latest = await revise(await revise(conversation.id, 1, 'b'), 1, 'c')
    await world.dsh.restart()
    const tab = await world.open(latest)

    await expect.poll(() => counters(tab)).toEqual(['', '3/3'])
    expect(await tab.button('Next version').isDisabled()).toBe(true)
    await tab.openEditor(1)
    expect(await tab.textbox.inputValue()).toBe('c')
    await tab.textbox.press('Escape')
    await tab.button('Previous version').click()
    await tab.reply('b').waitFor()
    await tab.button('Previous version').click()
    await tab.reply('five').waitFor()
    await expect.poll(() => visible(conversation)).toEqual([conversation.id])
    await tab.composer.fill('six')
    await tab.composer.press('Enter')

    expect((await world.request('six')).prompts).toEqual(['one', 'a', 'three', 'four', 'five', 'six'])
  })

  it('stay on an inherited message, and open the session last prompted among those that hold it', async () => {
    const conversation = await world.sessions.create('a')
    const b = await revise(conversation.id, 0, 'b')
    await world.sessions.say(b, 'x')
    const y = await revise(b, 1, 'y')
    const tab = await world.open(y)
    await expect.poll(() => counters(tab)).toEqual(['2/2', '2/2'])

    await tab.button('Previous version', tab.message(1)).click()
    await tab.reply('x').waitFor()
    await tab.composer.fill('went on here')
    await tab.composer.press('Enter')
    await tab.reply('went on here').waitFor()
    await tab.button('Previous version', tab.message(0)).click()
    await tab.reply('a').waitFor()
    await tab.button('Next version').click()

    await tab.reply('went on here').waitFor()
    expect(await counters(tab)).toEqual(['2/2', '1/2', ''])
  })

  it("are not drawn in the user's own fork", async () => {
    const { id } = await world.sessions.create('a')
    const fork = await world.dsh.api('session.fork', { sessionId: await revise(id, 0, 'b') })
    const tab = await world.open(fork.sessionId)

    await tab.edit(0, 'c')
    await tab.reply('c').waitFor()

    expect(await counters(tab)).toEqual(['2/2'])
  })

  it('keep their place and the focus, announce the position, and never show an empty page', async () => {
    const conversation = await world.sessions.create('one [long]', 'short')
    const long = await revise(conversation.id, 1, 'long [long]')
    await world.sessions.say(long, 'more [long]')
    const tab = await world.open(long)
    const previous = tab.button('Previous version')
    await previous.evaluate(button => button.scrollIntoView({ block: 'center' }))
    await previous.focus()
    const { y } = await previous.boundingBox()
    const emptyFrames = await tab.countFrames(() => !document.querySelector('[data-chat-flow-kind=user]'))

    await tab.page.keyboard.press('Enter')
    await tab.page.locator('[aria-live]').getByText('Version 1/2').waitFor({ state: 'attached' })
    await expect.poll(() => visible(conversation)).toEqual([conversation.id])
    expect(await focused(tab)).toBe('Previous version')
    expect((await previous.boundingBox()).y).toBeCloseTo(y, -0.5)

    await tab.page.keyboard.press('Tab')
    await tab.page.keyboard.press('Enter')
    await tab.page.locator('[aria-live]').getByText('Version 2/2').waitFor({ state: 'attached' })
    await expect.poll(() => visible(conversation)).toEqual([long])
    expect(await focused(tab)).toBe('Next version')
    expect((await previous.boundingBox()).y).toBeCloseTo(y, -0.5)
    expect(await emptyFrames()).toBe(0)
  })

  it('end on the right version after fast clicks, with one row, and another tab follows', BOTH_LINES, async () => {
    const conversation = await world.sessions.create('v1')
    const sessions = [conversation.id]
    for (const text of ['v2', 'v3', 'v4', 'v5']) sessions.push(await revise(sessions.at(-1), 0, text))
    const [tab, other] = [await world.open(sessions[4]), await world.open(sessions[4])]
    await other.page.getByText('5/5').waitFor()
    await other.composer.fill('typed over here')
    await tab.button('Previous version').focus()

    for (const key of ['Enter', 'Enter', 'Enter', 'Enter', 'Enter']) await tab.page.keyboard.press(key)
    await tab.button('Next version').dispatchEvent('click')

    await expect.poll(() => visible(conversation)).toEqual([sessions[1]])
    await Promise.all([tab.reply('v2').waitFor(), other.reply('v2').waitFor()])
    await expect.poll(() => counters(tab)).toEqual(['2/5'])
    await expect.poll(() => other.composer.inputValue()).toBe('typed over here')
  })

  it('never stop or hide work, and say so', async () => {
    const conversation = await world.sessions.create('a')
    const working = await revise(conversation.id, 0, 'b [hold]')
    const request = await world.request('b [hold]')
    const tab = await world.open(working)

    await tab.button('Previous version').click()

    await tab.page.getByText('still has work running').waitFor()
    expect(await visible(conversation)).toHaveLength(2)
    expect(request.aborted).toBe(false)
    await tab.page.getByRole('tab', { name: 'Versions' }).click()
    await tab.page
      .getByRole('treeitem', { name: /b \[hold\]/ })
      .getByText('Working')
      .waitFor()
    world.model.release()
    await tab.page.getByText('Working', { exact: true }).waitFor({ state: 'detached' })
  })

  it('say when a version has wider permissions, and leave one that the user kept in the sidebar', async () => {
    const conversation = await world.sessions.create('a')
    const b = await revise(conversation.id, 0, 'b', { archive: false })
    await world.sessions.command(b, '/permission read-only')
    const tab = await world.open(b)

    await tab.button('Previous version').click()
    await tab.page.getByText('wider permissions').waitFor()
    expect(await visible(conversation)).toEqual([conversation.id])
    const arrived = tab.page.waitForResponse(/chat-edit\/arrive/)
    await tab.button('Next version').click()
    await arrived

    expect(await visible(conversation)).toHaveLength(2)
  })
})

describe('the end of a turn', () => {
  it('retries its first message unchanged, and edits it even when it is not loaded', async () => {
    const prompt = '  far above\r\n[steps 52]'
    const { id } = await world.sessions.create('one', prompt)
    const tab = await world.open(id)
    await tab.button('Retry').waitFor()
    expect(await tab.messages.count()).toBe(0)

    await tab.button("Edit this turn's message").click()
    expect(await tab.textbox.inputValue()).toBe('  far above\n[steps 52]')
    await expect.poll(() => focused(tab)).toBe('Edited message')
    expect(await tab.textbox.boundingBox()).toSatisfy(box => box.y > 0 && box.y < 700)
    await tab.textbox.press('Escape')
    world.model.requests.length = 0
    await tab.button('Retry').last().click()

    await tab.page.getByText('2/2').waitFor()
    expect((await world.request(prompt)).prompts).toEqual(['one', prompt])
  })

  it('offers Retry beside the message when the turn fails', async () => {
    const { id } = await world.sessions.create('one')
    const tab = await world.open(id)
    await tab.button('Edit message').waitFor()
    await world.sessions.prompt(id, 'two [fail]')

    await tab.button('Retry', tab.message('two')).click()

    await tab.page.getByText('2/2').waitFor()
    await expect
      .poll(() => world.model.requests.map(request => request.prompts))
      .toEqual([['one'], ['one', 'two [fail]'], ['one', 'two [fail]']])
    expect(await tab.button('Retry', tab.message('one')).count()).toBe(0)
  })

  it('opens the editor instead of retrying when that would stop work', async () => {
    const conversation = await world.sessions.create('one')
    await world.sessions.prompt(conversation.id, 'two [hold]')
    const tab = await world.open(conversation.id)

    await tab.button('Retry').click()

    await tab.editor.getByText('Running work will stop.').waitFor()
    expect(await tab.textbox.inputValue()).toBe('one')
    expect((await world.sessions.rows(conversation)).all).toEqual([conversation.id])
  })
})

describe('the Versions tab', () => {
  it('shows the tree, compares two versions and goes to one, by keyboard alone', async () => {
    const conversation = await world.sessions.create('请帮我写一封感谢信 <b>today</b>', 'x')
    const y = await revise(conversation.id, 1, 'y')
    const tab = await world.open(await revise(y, 0, '请帮我写一封道歉信 <b>today</b>'))
    const press = async (...keys) => {
      for (const key of keys) await tab.page.keyboard.press(key)
    }
    await tab.page.getByRole('tab', { name: 'Versions' }).press('Enter')
    const items = tab.page.getByRole('tree', { name: 'Versions' }).getByRole('treeitem')
    await items.nth(3).waitFor()

    const rows = await items.evaluateAll(all =>
      all.map(item => [item.ariaLevel, item.ariaCurrent, item.querySelector('bdi').textContent]),
    )
    expect(rows).toEqual([
      ['1', 'false', '请帮我写一封感谢信 <b>today</b>'],
      ['2', 'false', 'x'],
      ['2', 'false', 'y'],
      ['1', 'true', '请帮我写一封道歉信 <b>today</b>'],
    ])
    expect(await items.first().textContent()).toMatch(/deepseek-v4-flash · .*\d:\d\d/)

    await press('Tab', 'Space', 'Home', 'Space')
    const comparison = tab.page.getByRole('region', { name: 'Comparison' })
    await comparison.locator('ins').waitFor()
    expect(await comparison.locator('del, ins').allTextContents()).toEqual([
      expect.stringMatching(/^感谢信?$/),
      expect.stringMatching(/^道歉信?$/),
    ])
    expect(await comparison.getByRole('article').allTextContents()).toEqual([
      expect.stringContaining('Reply to: 请帮我写一封感谢信'),
      expect.stringContaining('Reply to: 请帮我写一封道歉信'),
    ])
    expect(await comparison.locator('b').count()).toBe(0)

    await press('ArrowRight', 'Enter')
    await tab.reply('x').waitFor()
    await expect.poll(() => visible(conversation)).toEqual([conversation.id])
    await tab.button('Next version', tab.message(0)).click()
    await tab.page.getByText('Reply to: 请帮我写一封道歉信').waitFor()
    expect(await tab.page.getByRole('tab', { selected: true }).textContent()).toBe('Chat')
  })
})
