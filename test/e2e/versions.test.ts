import { describe, expect, it } from 'vitest'
import { useWorld } from '../harness/world.ts'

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

  it("are not drawn in the user's own fork, which shares no draft either", async () => {
    const b = await revise((await world.sessions.create('a')).id, 0, 'b')
    const fork = await world.dsh.api('session.fork', { sessionId: b })
    await world.dsh.api('session.rename', { sessionId: fork.sessionId, title: 'My fork' })
    const tab = await world.open(b)
    await tab.openEditor(0)
    await tab.textbox.fill('a draft')

    await tab.page
      .getByRole('treeitem', { name: /My fork/ })
      .last()
      .click()
    await expect.poll(tab.current).toBe(fork.sessionId)
    await tab.openEditor(0)
    expect(await tab.textbox.inputValue()).toBe('b')
    await tab.textbox.fill('c')
    await tab.textbox.press('Enter')
    await tab.reply('c').waitFor()

    expect(await counters(tab)).toEqual(['2/2'])
  })

  it('keep the open row in sight in a long sidebar, and say what differs in the version reached', async () => {
    const conversation = await world.sessions.create('oldest')
    for (let more = 0; more < 7; more++) {
      const { sessionId } = await world.dsh.api('session.create', { workspaceId: conversation.workspaceId })
      await world.sessions.say(sessionId, `other ${more}`)
    }
    const edited = await revise(conversation.id, 0, 'edited')
    for (const line of ['/permission read-only', '/plan']) await world.sessions.command(edited, line)
    const tab = await world.open(edited)
    await tab.button('Show 3 more sessions').waitFor()

    await tab.button('Previous version').click()

    await tab.page.getByText('wider permissions').waitFor()
    await tab.page.getByText('Plan mode is off in this version.').waitFor()
    await expect.poll(() => visible(conversation)).not.toContain(edited)
    await tab.page.getByRole('treeitem', { selected: true }).waitFor()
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

  it('never stop or hide work, say so, and leave one row once it has ended', async () => {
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
    await expect.poll(() => visible(conversation)).toEqual([conversation.id])
  })
})

describe('the end of a turn', () => {
  it('edits and retries its first message even when that is not loaded, with progress and a way to stop waiting', async () => {
    const prompt = '  far above\r\n[steps 52]'
    const { id } = await world.sessions.create('one', prompt)
    const tab = await world.open(id)
    await tab.button('Retry').waitFor()
    expect(await tab.messages.count()).toBe(0)

    await tab.button("Edit this turn's message").click()
    expect(await tab.textbox.inputValue()).toBe('  far above\n[steps 52]')
    await expect.poll(() => focused(tab)).toBe('Edited message')
    expect(await tab.textbox.boundingBox()).toSatisfy(box => box.y > 0 && box.y < 700)
    await tab.page.reload()
    await tab.button('Retry').waitFor()
    world.model.requests.length = 0
    const release = await tab.delay('edit')
    await tab.button('Retry').click()
    await tab.page.getByRole('status').getByText('Sending…').waitFor()
    await tab.button('Stop waiting').click()
    await tab.editor.getByRole('alert').getByText('DSH has not answered').waitFor()
    await tab.composer.fill('usable again')
    release()
    await tab.textbox.press('Enter')

    await tab.page.getByText('2/2').waitFor()
    expect((await world.request(prompt)).prompts).toEqual(['one', prompt])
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

    // Past the search box and Export.
    await press('Tab', 'Tab', 'Tab', 'Space', 'Home', 'Space')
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

    // The first row is current too, although a later sibling of this version holds it as well.
    await tab.page.getByRole('tab', { name: 'Versions' }).click()
    await items.first().click()
    await tab.message(0).locator('button:focus').waitFor()
    expect(await tab.current()).toBe(conversation.id)

    await tab.button('Next version', tab.message(0)).click()
    await tab.page.getByText('Reply to: 请帮我写一封道歉信').waitFor()
    expect(await tab.page.getByRole('tab', { selected: true }).textContent()).toBe('Chat')
  })
})
