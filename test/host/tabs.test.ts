import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { useFaultyWorld } from '../fixtures/faults.ts'
import { openTab } from '../harness/browser.ts'

const { world, faults } = useFaultyWorld()

const EDIT = '**/chat-edit/edit'

/** Keeps a tab from saving its unsent text. A write waits for as long as an earlier transaction has requests. */
async function holdUnsentWrites({ page }) {
  await page.evaluate(async () => {
    const { target } = await new Promise(resolve => (indexedDB.open('dsh-chat-edit-unsent').onsuccess = resolve))
    const store = target.result.transaction('unsent', 'readwrite').objectStore('unsent')
    const keepBusy = () => window.released || (store.count().onsuccess = keepBusy)
    keepBusy()
    const { put } = IDBObjectStore.prototype
    IDBObjectStore.prototype.put = function (...args) {
      window.writeBegun = true
      return put.apply(this, args)
    }
  })
  return { begun: () => page.waitForFunction('window.writeBegun'), release: () => page.evaluate('released = true') }
}

describe('when the reply to an edit is dropped', () => {
  const dropReply = route => route.fetch().then(() => route.abort())

  async function expectOneVersion(conversation, tab) {
    await tab.reply('edited').waitFor()
    const sessionId = await tab.current()
    await expect
      .poll(() => faults.stateOf(conversation))
      .toEqual({ versions: [sessionId], rows: [sessionId], handedBack: [] })
    expect(await tab.composer.inputValue()).toBe('queued')
    expect(faults.sent('edited')).toEqual([['one', 'edited']])
  }

  test('every time, a tab that has heard of the version by then goes on to it', async () => {
    const conversation = await faults.busyConversation()
    const tab = await world.open(conversation.id)
    const heard = tab.page.waitForResponse(
      async response => response.url().endsWith('/conversation') && (await response.text()).includes('requestId'),
    )
    await tab.page.route(EDIT, route =>
      route
        .fetch()
        .then(() => heard)
        .then(() => route.abort()),
    )
    await tab.edit(1, 'edited')

    await expectOneVersion(conversation, tab)
  })

  test('with all others, the editor keeps the draft, and sending it again makes no second version', async () => {
    const conversation = await faults.busyConversation()
    const tab = await world.open(conversation.id)
    await tab.openEditor(1)
    await tab.editor.getByText('Running work will stop.').waitFor()
    await tab.textbox.fill('edited')
    let dropping = true
    await tab.page.route('**/chat-edit/*', route => (dropping ? dropReply(route) : route.continue()))
    await tab.textbox.press('Enter')
    await tab.editor.getByRole('alert').getByText('No answer from DSH').waitFor()
    expect(await tab.textbox.inputValue()).toBe('edited')
    expect((await faults.stateOf(conversation)).rows).toContain(conversation.id)

    dropping = false
    // The tab hears of the version while the editor is still open.
    await tab.page.evaluate(() => dispatchEvent(new Event('focus')))
    await tab.page.getByText('1/2').waitFor({ state: 'attached' })
    await tab.textbox.press('Enter')
    await expectOneVersion(conversation, tab)
  })

  test('for a retry, sending from the editor that opens makes no second version', async () => {
    const conversation = await world.sessions.create('one')
    const tab = await world.open(conversation.id)
    await tab.button('Retry').waitFor()
    let dropping = true
    await tab.page.route(/chat-edit\/(edit|conversation)$/, route => (dropping ? dropReply(route) : route.continue()))
    await tab.button('Retry').click()
    await tab.editor.getByRole('alert').waitFor()

    dropping = false
    await tab.textbox.press('Enter')

    await tab.page.getByText('2/2', { exact: true }).waitFor()
    expect(faults.sent('one')).toEqual([['one'], ['one']])
  })
})

describe('when the tab is closed in the middle of an edit', () => {
  /** Closes the tab while the edit is at its stop, lets the host go on, and opens the original again. */
  async function closeAndReopen(conversation) {
    const tab = await world.open(conversation.id)
    await faults.arm('stop', 'hold')
    await tab.edit(1, 'edited')
    await faults.reached('stop')
    await tab.draftsSaved()
    await tab.page.close()
    await faults.release('stop')
    const reopened = await openTab(tab.page.context(), world.dsh, conversation.id)
    await expect.poll(() => reopened.composer.inputValue()).toBe('queued')
    return reopened
  }

  test('the edit is finished, the original stays in view with its queue, and an arrow leads on', async () => {
    const conversation = await faults.busyConversation()
    const tab = await closeAndReopen(conversation)
    await tab.button('Next version').click()
    await tab.reply('edited').waitFor()

    await expect.poll(async () => (await faults.stateOf(conversation)).rows).toEqual([await tab.current()])
    expect(faults.sent('edited')).toEqual([['one', 'edited']])
  })

  test('and the edit then fails, the original has the draft and the queue', async () => {
    const conversation = await faults.busyConversation()
    await faults.arm('send', 'fail')
    const tab = await closeAndReopen(conversation)
    await tab.openEditor(1)

    expect(await tab.textbox.inputValue()).toBe('edited')
    expect(await faults.stateOf(conversation)).toMatchObject({ versions: [], rows: [conversation.id] })

    // The first try is the same request, so it gets the answer that the closed tab missed.
    await tab.textbox.press('Enter')
    await tab.editor.getByRole('alert').getByText('fault at send').waitFor()
    await tab.textbox.press('Enter')
    await tab.reply('edited').waitFor()
  })
})

describe('when a conversation is edited elsewhere', () => {
  test('text that followed is not back in the version that it left, even after a reload', async () => {
    const conversation = await world.sessions.create('v1')
    const tab = await world.open(conversation.id)
    await tab.button('Edit message').waitFor()
    await tab.composer.fill('sent later')
    await faults.editAndArrive(conversation.id, 'v2')
    await tab.reply('v2').waitFor()
    await expect.poll(() => tab.composer.inputValue()).toBe('sent later')
    await tab.composer.press('Enter')
    await tab.reply('sent later').waitFor()
    await tab.page.reload()
    await tab.page.getByText('2/2').waitFor()
    await tab.composer.fill('unsent')

    await tab.button('Previous version').click()

    await tab.reply('v1').waitFor()
    await expect.poll(() => tab.composer.inputValue()).toBe('unsent')
  })

  test('a tab that shows it follows, says so and gets the queue, and one on "New session" stays', async () => {
    const conversation = await faults.busyConversation()
    const tab = await world.open(conversation.id)
    await tab.button('Edit message').first().waitFor()

    const second = await faults.editAndArrive(conversation.id, 'edited')
    await tab.page.getByText('The conversation moved to this version.').waitFor()
    await expect.poll(() => tab.composer.inputValue()).toBe('queued')

    await tab.page
      .getByRole('button', { name: /^New session$/i })
      .first()
      .click()
    await expect.poll(tab.current).not.toBe(second.id)
    const blank = await tab.current()
    await tab.page.locator('textarea').last().pressSequentially('a new topic', { delay: 20 })
    await faults.editAndArrive(second.id, 'edited again')
    await tab.page.keyboard.press('Enter')

    expect(await world.request('a new topic')).toMatchObject({ sessionId: blank })
    await tab.reply('a new topic').waitFor()
  })
})

describe('when the version that a tab is about to open is archived from elsewhere', () => {
  /** A tab on the last of three versions, with text in its composer. */
  async function onThirdVersion() {
    const conversation = await world.sessions.create('v1')
    const ids = { v1: conversation.id }
    for (const text of ['v2', 'v3']) {
      ids[text] = (await faults.editAndArrive(conversation.id, text)).id
      await world.sessions.idle(ids[text])
    }
    const tab = await world.open(ids.v3)
    await tab.page.getByText('3/3').waitFor()
    await tab.composer.fill('unsent')

    async function expectToEndOn(text) {
      await tab.page.getByText('The conversation moved to this version.').waitFor()
      await tab.reply(text).waitFor()
      await expect.poll(() => tab.composer.inputValue()).toBe('unsent')
      expect((await faults.stateOf(conversation)).rows).toEqual([ids[text]])
      expect(await tab.page.getByText('That did not work').count()).toBe(0)
    }
    return { ids, tab, expectToEndOn }
  }

  test.each(['v1', 'v3'])('a tab that was following goes on to %s', async last => {
    const { ids, tab, expectToEndOn } = await onThirdVersion()
    await tab.beforeAnswer('conversation', () => world.switchTo(ids[last], ids.v2))

    await world.switchTo(ids.v2, ids.v3)

    await expectToEndOn(last)
  })

  test('a tab that was saving its unsent text goes on too', async () => {
    const { ids, tab, expectToEndOn } = await onThirdVersion()
    const saving = await holdUnsentWrites(tab)

    await world.switchTo(ids.v2, ids.v3)
    await saving.begun()
    await world.switchTo(ids.v1, ids.v2)
    await saving.release()

    await expectToEndOn('v1')
  })

  test('a tab that was switching gives way to the later choice', async () => {
    const { ids, tab, expectToEndOn } = await onThirdVersion()
    await tab.beforeAnswer('reveal', () => world.switchTo(ids.v1, ids.v3))

    await Promise.all([tab.page.waitForResponse(/chat-edit\/arrive/), tab.button('Previous version').click()])

    await expectToEndOn('v1')
  })
})

describe('two tabs', () => {
  test('lose no unsent text when one adds a version while the other is switching', async () => {
    const conversation = await world.sessions.create('v1')
    const tab = await world.open((await faults.editAndArrive(conversation.id, 'v2')).id)
    await tab.reply('v2').waitFor()
    await tab.composer.fill('unsent')
    const saving = await holdUnsentWrites(tab)

    await tab.button('Previous version').click()
    await saving.begun()
    await world.edit(conversation.id, 0, 'v3')
    await tab.page.getByText('1/3').waitFor()
    await saving.release()

    await tab.reply('v1').waitFor()
    await expect.poll(() => tab.composer.inputValue()).toBe('unsent')
  })

  test("of one browser neither double the composer's text nor discard each other's drafts", async () => {
    const conversation = await world.sessions.create('one', 'two')
    const left = await world.open(conversation.id)
    await left.composer.fill('later')
    await left.page.waitForFunction(() => JSON.stringify(localStorage).includes('later'))
    const right = await openTab(left.page.context(), world.dsh, conversation.id)
    await right.openEditor(0)
    await left.openEditor(0)
    await left.textbox.fill('a draft')
    await left.draftsSaved()
    await right.button('Cancel').click()
    await right.page.evaluate(() => dispatchEvent(new Event('focus')))
    await right.page.locator('[data-draft]').waitFor()
    await left.composer.fill('later, and more')

    await left.edit(1, 'changed')
    await right.page.getByText('The conversation moved to this version.').waitFor()
    await expect.poll(() => right.composer.inputValue()).toBe('later, and more')
    await left.page.reload()
    await left.page.getByText('2/2').waitFor()
    await left.openEditor(0)

    expect([await left.textbox.inputValue(), await right.composer.inputValue()]).toEqual(['a draft', 'later, and more'])
  })

  test('that edit one message at once make two versions, and both end on the later', async () => {
    const conversation = await world.sessions.create('one', 'two')
    const [left, right] = await Promise.all([world.open(conversation.id), world.open(conversation.id)])
    await faults.arm('branch', 'hold')
    await left.edit(1, 'left')
    await faults.reached('branch')
    await Promise.all([right.page.waitForRequest(EDIT), right.edit(1, 'right')])
    await faults.release('branch')

    for (const tab of [left, right]) {
      await tab.reply('right').waitFor()
      await tab.message(1).getByText('3/3', { exact: true }).waitFor()
      expect([...tab.warnings, ...tab.errors]).toEqual([])
    }
    await expect.poll(async () => (await faults.stateOf(conversation)).rows).toEqual([await right.current()])
  })

  test('that edit and switch at random never leave the conversation without a row, or with hidden work', async () => {
    const conversation = await world.sessions.create('one', 'two')
    const versions = [conversation.id]
    const move = fc.record({ edits: fc.boolean(), dice: fc.nat() })

    async function act({ edits, dice }) {
      const [from, to] = [versions.at(-1), versions[dice % versions.length]]
      if (edits) versions.push((await faults.editAndArrive(to, `[hold] ${dice}`)).id)
      else await world.switchTo(to, from)
    }

    for (const moves of await fc.sample(fc.tuple(move, move), { seed: 2, numRuns: 15, unbiased: true })) {
      await Promise.all(moves.map(act))
      const { rows } = await faults.stateOf(conversation)
      const { items } = await world.dsh.api('session.list')
      const running = items.filter(item => item.running && versions.includes(item.sessionId))

      expect(running.length).toBeLessThanOrEqual(1)
      expect(rows).toEqual(expect.arrayContaining(running.map(({ sessionId }) => sessionId)))
      expect(rows.length).toBeOneOf([1, 1 + running.length])
    }
    expect((await faults.stateOf(conversation)).versions.toSorted()).toEqual(versions.slice(1).toSorted())
  })
})
