import { createRoot } from 'solid-js'
import { describe, expect, it, onTestFinished } from 'vitest'
import { createLivePlan } from '../../../src/client/state/live-plan.ts'
import { failure } from '../../../src/core/failure.ts'
import { until } from '../../harness/sessions.ts'
import { dropAnswer, hurry, useTabs } from './tabs.ts'

const { world, faults, open, rows, versions } = useTabs()

async function expectOneVersion(conversation, tab) {
  const sessionId = await tab.restsOn('edited')
  await expect
    .poll(() => faults.stateOf(conversation))
    .toEqual({ versions: [sessionId], rows: [sessionId], handedBack: [] })
  await expect.poll(tab.composerText).toBe('queued')
  expect(faults.sent('edited')).toEqual([['one', 'edited']])
  expect([tab.browser.drafts.size, tab.browser.outbox.size]).toEqual([0, 0])
}

it('blocks the composer from the send until the version opens, and sends once however often it is asked', async () => {
  const conversation = await world.sessions.create('one')
  const tab = await open(conversation.id)
  const release = tab.delay('edit')

  await Promise.all([tab.retry(0), tab.retry(0)])
  await expect.poll(tab.page.isComposerBlocked).toBe(true)
  release()

  await expect.poll(() => rows(conversation)).not.toContain(conversation.id)
  expect(tab.page.isComposerBlocked()).toBe(false)
  expect(faults.sent('one')).toEqual([['one'], ['one']])
})

it('reopens the editor with the reason and the draft when the host refuses, and creates nothing', async () => {
  const conversation = await world.sessions.create('one')
  const tab = await open(conversation.id)
  await tab.openEditor(0, 'changed')
  tab.editing.editor().change({ model: { provider: 'gone', model: 'gone' } })

  await tab.send()

  await expect.poll(tab.error).toBe('model-unavailable')
  expect([tab.draftText(), tab.page.isComposerBlocked()]).toEqual(['changed', false])
  expect((await world.sessions.rows(conversation)).all).toEqual([conversation.id])
})

describe('work that would stop', () => {
  it('goes on if the editor was sent before its plan had come, until the user has seen it', async () => {
    const conversation = await faults.busyConversation()
    const tab = await open(conversation.id)
    await tab.openEditor(1, 'edited')

    await tab.send([])
    await expect.poll(tab.error).toBe('plan-changed')
    expect([tab.draftText(), conversation.turn.aborted]).toEqual(['edited', false])

    await tab.send()
    await expectOneVersion(conversation, tab)
  })

  it('is told by the latest plan, when an earlier one comes later', async () => {
    const { id } = await world.sessions.create('one')
    const tab = await open(id)
    const [{ seq }] = await world.sessions.typed(id)
    const late = Promise.withResolvers()
    tab.beforeAnswer('plan', () => late.promise)
    const live = createRoot(
      dispose => (
        onTestFinished(dispose),
        createLivePlan(tab, { sessionId: id, draft: () => ({ changes: {} }) }, () =>
          tab.editing.plan({ sessionId: id, seq }),
        )
      ),
    )
    expect(live.stops()).toEqual([])

    await world.sessions.idle(id)
    await world.sessions.prompt(id, 'two [hold]')
    await expect.poll(live.stops).toHaveLength(1)
    late.resolve()
    await world.sessions.summary(id)

    expect(live.stops()).toHaveLength(1)
  })

  it('makes Retry open the editor instead', async () => {
    const conversation = await faults.busyConversation()
    const tab = await open(conversation.id)

    await tab.retry(0)

    await expect.poll(() => tab.editing.editor()?.messageId).toBe((await world.sessions.typed(conversation.id))[0].id)
    expect((await world.sessions.rows(conversation)).all).toEqual([conversation.id])
  })
})

describe('when the request hangs', () => {
  async function stopWaiting(conversation) {
    hurry()
    const tab = await open(conversation.id)
    const release = tab.delay('edit')
    await tab.edit(1, 'edited')
    await until(() => tab.sending.in(conversation.id).phase === 'slow')
    tab.sending.in(conversation.id).stopWaiting()
    await expect.poll(tab.error).toBe('stopped-waiting')
    return { tab, release }
  }

  it('the user can stop waiting, keeps the draft and the composer, and sending again makes one version', async () => {
    const conversation = await faults.busyConversation()
    const { tab, release } = await stopWaiting(conversation)
    expect([tab.draftText(), tab.page.isComposerBlocked()]).toEqual(['edited', false])

    await tab.send()
    release()

    await expectOneVersion(conversation, tab)
  })

  it('and the edit is made after all, the tab goes to it with what was typed since', async () => {
    const { tab, release } = await stopWaiting(await world.sessions.create('one', 'two'))
    tab.editing.close()
    tab.type('meanwhile')

    release()

    await tab.restsOn('edited')
    expect([tab.composerText(), tab.browser.drafts.size]).toEqual(['meanwhile', 0])
  })

  it('and there is no row to stop it from, it gives the composer back by itself', async () => {
    hurry()
    const tab = await open((await world.sessions.create('one')).id)
    tab.page.failsToLoad = true
    tab.delay('edit')

    await tab.retry(0)

    await expect.poll(tab.told).toEqual(['stopped-waiting'])
    expect(tab.page.isComposerBlocked()).toBe(false)
  })
})

it('opens the version and gives the composer back, although the request for its arrows hangs', async () => {
  hurry()
  const { id } = await world.sessions.create('one')
  const tab = await open(id)
  tab.delay('conversation')

  await tab.edit(0, 'two')

  await expect.poll(() => tab.page.shown() ?? id).not.toBe(id)
  expect(tab.page.isComposerBlocked()).toBe(false)
})

it('offers editing in the session on screen and in the one that is opening, but not in a chat beside them', async () => {
  const [{ ids }, beside] = [await versions('v1', 'v2'), await world.sessions.create('a side chat')]
  const tab = await open(ids.v2)
  const offered = () => [ids.v2, ids.v1, beside.id].map(id => tab.editing.allows(id))
  expect(offered()).toEqual([true, false, false])

  tab.choose('v1')

  expect(offered()).toEqual([true, true, false])
})

it.each([failure('http-error', '403'), failure('request-too-large')])(
  'sends a request that gets $code once, and gives that reason',
  async refusal => {
    const tab = await open((await world.sessions.create('one')).id)
    tab.route('edit', async () => refusal)

    await tab.edit(0, 'two')

    await expect.poll(tab.error).toBe(refusal.code)
    expect(tab.asked.filter(method => method === 'edit')).toHaveLength(1)
  },
)

describe('when the reply to an edit is dropped', () => {
  it('every time, a tab that has heard of the version by then goes on to it', async () => {
    hurry()
    const conversation = await faults.busyConversation()
    const tab = await open(conversation.id)
    tab.route('edit', dropAnswer)

    await tab.edit(1, 'edited')

    await expectOneVersion(conversation, tab)
  })

  it('with all others, the editor keeps the draft, and sending it again makes no second version', async () => {
    hurry()
    const conversation = await faults.busyConversation()
    const tab = await open(conversation.id)
    tab.route('*', dropAnswer)
    await tab.edit(1, 'edited')
    await expect.poll(tab.error).toBe('unreachable')
    expect(tab.draftText()).toBe('edited')

    tab.route('*', undefined)
    // The tab hears of the version while the editor is still open.
    await until(() => tab.conversation.known().versions.length === 1)
    await tab.send()

    await expectOneVersion(conversation, tab)
  })

  it('for a retry, sending from the editor that opens makes no second version', async () => {
    hurry()
    const conversation = await world.sessions.create('one')
    const tab = await open(conversation.id)
    for (const method of ['edit', 'conversation']) tab.route(method, dropAnswer)
    await tab.retry(0)
    await expect.poll(tab.error).toBe('unreachable')

    for (const method of ['edit', 'conversation']) tab.route(method, undefined)
    await tab.send()

    await expect.poll(() => rows(conversation)).not.toContain(conversation.id)
    expect(faults.sent('one')).toEqual([['one'], ['one']])
  })
})

describe('when the page is reloaded in the middle of an edit', () => {
  async function reloadAt(point, conversation) {
    const tab = await open(conversation.id)
    await faults.arm(point, 'hold')
    await tab.edit(1, 'edited')
    await faults.reached(point)
    const reloaded = await tab.reload()
    await faults.release(point)
    return reloaded
  }

  it.each(['check', 'stop', 'accepted'])(
    'at %s, it ends on the new version, with one row and the queue',
    async point => {
      const conversation = await faults.busyConversation()
      const tab = await reloadAt(point, conversation)
      const sessionId = await tab.restsOn('edited')

      // What the host does by itself once its wait for a tab is over.
      await world.call('arrived', { sessionId })

      await expectOneVersion(conversation, tab)
    },
  )

  it('and the edit then fails, the original has the draft and the queue', async () => {
    const conversation = await faults.busyConversation()
    await faults.arm('accept', 'fail')
    const tab = await reloadAt('stop', conversation)

    await expect.poll(tab.composerText).toBe('queued')
    await tab.openEditor(1)
    expect(tab.draftText()).toBe('edited')
    expect(await faults.stateOf(conversation)).toMatchObject({ versions: [], rows: [conversation.id] })

    // The first try is the same request, so it gets the answer that the page missed.
    await tab.send()
    await expect.poll(() => tab.editing.editor()?.error()?.message).toContain('fault at accept')
    await tab.send()
    await tab.restsOn('edited')
  })
})

it('makes two versions when two tabs edit one message at once, and both end on the later', async () => {
  const conversation = await world.sessions.create('one', 'two')
  const [left, right] = [await open(conversation.id), await open(conversation.id)]
  await faults.arm('branch', 'hold')
  await left.edit(1, 'left')
  await faults.reached('branch')
  await right.edit(1, 'right')
  await faults.release('branch')

  const [head] = await Promise.all([left.restsOn('right'), right.restsOn('right')])

  await expect.poll(() => rows(conversation)).toEqual([head])
  for (const tab of [left, right]) {
    expect(tab.conversation.known().versions).toHaveLength(2)
    expect(tab.told().filter(key => key !== 'followed')).toEqual([])
  }
})
