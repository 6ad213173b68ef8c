import { describe, expect, it } from 'vitest'
import { useWorld } from '../harness/world.ts'

const world = useWorld()

const focused = tab => tab.page.evaluate(() => document.activeElement.ariaLabel)
const selected = tab => tab.textbox.evaluate(box => [box.selectionStart, box.selectionEnd])
const lastPrompts = () => world.model.requests.map(request => request.prompts.at(-1))

async function openOn(...prompts) {
  const conversation = await world.sessions.create(...prompts)
  return { conversation, tab: await world.open(conversation.id) }
}

describe('keys', () => {
  it('opens on a double-click with that word selected, and closes on Esc with the focus on the pencil', async () => {
    const { conversation, tab } = await openOn('cat dog cat', 'two')
    const before = await world.sessions.events(conversation.id)
    await tab.button('Edit message').first().waitFor()
    const bubble = tab.message(0).getByText('cat dog cat')

    await bubble.dblclick({ position: { x: (await bubble.boundingBox()).width - 8, y: 12 } })
    expect(await selected(tab)).toEqual([8, 11])
    await tab.reply('two').waitFor()
    await tab.editor.click({ position: { x: 30, y: 5 } })
    await tab.page.keyboard.press('Escape')

    expect(await focused(tab)).toBe('Edit message')
    expect(await tab.messages.count()).toBe(2)
    expect(await world.sessions.events(conversation.id)).toEqual(before)
  })

  it('opens focused with the caret at the end and no wait on the host; Shift+Enter adds a line and Enter sends', async () => {
    const { tab } = await openOn('one')
    await tab.delay('plan')

    await tab.button('Edit message').press('Enter')
    expect([await focused(tab), await selected(tab)]).toEqual(['Edited message', [3, 3]])
    await tab.page.keyboard.press('Shift+Enter')
    await tab.page.keyboard.type('more')
    await tab.page.keyboard.press('Enter')

    await world.request('one\nmore')
    expect(lastPrompts()).toEqual(['one', 'one\nmore'])
  })

  it('leaves the keys of an input method alone, in the order of Chromium and of Safari', async () => {
    const { tab } = await openOn('one')
    await tab.openEditor(0)
    const devtools = await tab.page.context().newCDPSession(tab.page)

    await devtools.send('Input.imeSetComposition', { text: 'nihao', selectionStart: 5, selectionEnd: 5 })
    for (const key of ['Enter', 'Escape']) await devtools.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key })
    await devtools.send('Input.insertText', { text: '你好' })
    await devtools.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 229 })
    expect(await tab.textbox.inputValue()).toBe('one你好')
    await tab.page.keyboard.press('Enter')

    await world.request('one你好')
    expect(lastPrompts()).toEqual(['one', 'one你好'])
  })
})

describe('sending', () => {
  it('shows the edited bubble and progress at once, and makes one version however often it is sent', async () => {
    const { conversation, tab } = await openOn('one', 'two', 'three')
    const release = await tab.delay('edit')
    await tab.openEditor(1)
    await tab.textbox.fill('changed')

    await tab.editor.evaluate(form => {
      const [box, send] = [form.querySelector('textarea'), form.querySelector('[aria-label=Send]')]
      for (const _ of [1, 2]) box.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true }))
      send.click()
    })
    await tab.page.getByRole('status').getByText('Sending…').waitFor()
    expect(await tab.messages.allInnerTexts()).toEqual([
      expect.stringMatching(/^one/),
      expect.stringMatching(/^changed/),
    ])
    expect(await tab.reply('two').isVisible()).toBe(false)
    await tab.composer.focus()
    await tab.page.keyboard.type('for the old version')
    expect(await tab.composer.inputValue()).toBe('')
    const framesWithoutIt = await tab.countFrames(
      () => !document.querySelector('[data-chat-flow]')?.innerText.includes('changed'),
    )
    release()
    await tab.reply('changed').waitFor()

    expect(await framesWithoutIt()).toBe(0)
    await expect.poll(() => tab.composer.evaluate(box => box === document.activeElement)).toBe(true)
    expect(lastPrompts()).toEqual(['one', 'two', 'three', 'changed'])
    expect((await world.sessions.rows(conversation)).all).toHaveLength(2)
  })

  it('sends text byte for byte, changed or not, and shows it as text', async () => {
    const text = '\n\n\t<a>x</a> <img src=x onerror=alert(1)>\n```js\nlet a = "$&"\n```\n👩‍👩‍👧 שלום  '
    const { tab } = await openOn(`${text}\r\n`)

    await tab.openEditor(0)
    await tab.textbox.press('Enter')
    await tab.page.getByText('2/2').waitFor()
    await world.sessions.idle(await tab.current())
    await tab.edit(0, text)
    await tab.page.getByText('3/3').waitFor()

    await expect.poll(lastPrompts).toEqual([`${text}\r\n`, `${text}\r\n`, text])
    expect(await tab.messages.locator('img, a').count()).toBe(0)
  })

  it('edits a session mention as it was typed, so that the reference still reaches the model', async () => {
    const other = await world.sessions.create('the secret is 4242')
    const mention = `@[Other](dsh-session:${Buffer.from(JSON.stringify(other.id)).toString('base64url')})`
    const { tab } = await openOn(`read ${mention}`)
    expect(await tab.message(0).innerText()).not.toContain('dsh-session')

    await tab.openEditor(0)
    await expect.poll(() => tab.textbox.inputValue()).toBe(`read ${mention}`)
    world.model.requests.length = 0
    await tab.page.keyboard.type(' again')
    await tab.page.keyboard.press('Enter')

    await expect.poll(() => JSON.stringify(world.model.requests[0]?.body.messages)).toContain('the secret is 4242')
    expect(world.model.requests[0].prompts).toContain('read @Other again')
  })

  it('offers Retry beside a message whose turn was stopped before its first token or failed, and not while it runs', async () => {
    const { conversation, tab } = await openOn('one')
    await world.sessions.prompt(conversation.id, 'two [silent]')
    await world.request('two [silent]')
    const [stop, retry] = [tab.page.getByRole('button', { name: /^Stop/ }), tab.button('Retry', tab.message('two'))]
    await Promise.all([stop.waitFor(), tab.button('Edit message', tab.message('two')).waitFor()])
    expect(await retry.count()).toBe(0)

    await stop.click()
    await retry.click()

    await expect.poll(lastPrompts).toEqual(['one', 'two [silent]', 'two [silent]'])

    await tab.page.getByText('2/2').waitFor()
    world.model.release()
    await world.sessions.say(await tab.current(), 'three [fail]')
    await tab.button('Retry', tab.message('three')).click()
    await tab.message('three').getByText('2/2').waitFor()
    const failed = ['one', 'two [silent]', 'three [fail]']
    await expect.poll(() => world.model.requests.slice(3).map(request => request.prompts)).toEqual([failed, failed])
    expect(await tab.button('Retry', tab.message('one')).count()).toBe(0)
  })

  it('says why it cannot send, keeps the draft and creates nothing', async () => {
    const { conversation, tab } = await openOn('one', 'two')
    const alert = tab.editor.getByRole('alert')

    await tab.edit(0, '  \n ')
    expect(await alert.textContent()).toBe('Type something, or add an attachment.')

    await tab.page.route('**/chat-edit/edit', route => {
      const envelope = route.request().postDataJSON()
      envelope.payload.model = { provider: 'gone', model: 'gone' }
      return route.continue({ postData: JSON.stringify(envelope) })
    })
    await tab.textbox.fill('changed')
    await tab.textbox.press('Enter')
    await alert.getByText('The model is not available').waitFor()

    expect([await tab.textbox.inputValue(), await focused(tab)]).toEqual(['changed', 'Edited message'])
    await tab.reply('two').waitFor()

    for (const [status, words] of [
      [403, 'refused the request (HTTP 403)'],
      [413, 'too large'],
    ]) {
      await tab.page.route('**/chat-edit/edit', route => route.fulfill({ status }), { times: 1 })
      await tab.textbox.press('Enter')
      await alert.getByText(words).waitFor()
    }
    expect((await world.sessions.rows(conversation)).all).toEqual([conversation.id])
  })
})

describe('drafts', () => {
  it('survive a click outside, another editor and a reload, marked on the pencil, until Cancel', async () => {
    const { tab } = await openOn('one', 'two')
    const mark = index => tab.button('Edit message', tab.message(index)).getAttribute('aria-description')

    await tab.openEditor(0)
    await tab.textbox.fill('first draft')
    await tab.reply('one').click()
    expect(await tab.editor.count()).toBe(0)
    await tab.openEditor(1)
    await tab.textbox.fill('second draft')
    await tab.openEditor(0)
    expect(await tab.textbox.inputValue()).toBe('first draft')
    await tab.draftsSaved()
    await tab.page.reload()

    expect(await mark(1)).toContain('unsent draft')
    await tab.openEditor(1)
    expect(await tab.textbox.inputValue()).toBe('second draft')
    await tab.button('Cancel').click()
    expect([await mark(0), await mark(1)]).toEqual([expect.any(String), null])
    await tab.openEditor(1)
    expect(await tab.textbox.inputValue()).toBe('two')
    expect(lastPrompts()).toEqual(['one', 'two'])
  })

  it('are not left by choosing the first model again, and the editor warns of a turn that starts, and keeps the focus from its question', async () => {
    const { conversation, tab } = await openOn('one')
    await tab.openEditor(0)
    const select = tab.editor.getByRole('combobox', { name: 'Model', disabled: false })
    const usual = await select.inputValue()
    await select.selectOption({ index: 0 })
    await select.selectOption(usual)
    await tab.textbox.press('Escape')
    expect(await tab.button('Edit message').getAttribute('aria-description')).toBeNull()
    await tab.openEditor(0)

    await world.sessions.prompt(
      conversation.id,
      '[call ask_user_question {"questions":[{"id":"q","question":"Which?"}]}]',
    )
    const answer = tab.page.locator('[data-composer-seat]').getByPlaceholder('Type your answer')
    await Promise.all([answer.waitFor(), tab.editor.getByText('Running work will stop.').waitFor()])
    await tab.page.keyboard.type(' more')

    expect([await tab.textbox.inputValue(), await answer.inputValue()]).toEqual(['one more', ''])
    await answer.click()
    await tab.page.keyboard.type('this')
    expect(await answer.inputValue()).toBe('this')
  })

  it('stay in view while a reply streams in below, and a queued message starts', async () => {
    const conversation = await world.sessions.create('one [long]')
    await world.sessions.prompt(conversation.id, 'two [hold] [long]')
    await world.sessions.prompt(conversation.id, 'three [long]')
    const tab = await world.open(conversation.id)
    await tab.page.getByText('Reply to: two').waitFor()
    await tab.openEditor('two')
    await tab.editor.getByText('Running work will stop.').waitFor()
    await tab.page.keyboard.type('!')
    await tab.page.evaluate(() => new Promise(drawn => requestAnimationFrame(() => requestAnimationFrame(drawn))))
    const { y } = await tab.editor.boundingBox()

    world.model.release()
    await tab.button('Retry').nth(2).waitFor()

    expect((await tab.editor.boundingBox()).y).toBeCloseTo(y, -1)
    expect(await tab.textbox.inputValue()).toBe('two [hold] [long]!')
  })
})
