import { describe, expect, test, vi } from 'vitest'
import { Journal } from '../../../src/host/store/journal.ts'
import { useFakeWorld } from '../../fakes/plugin.ts'

const { world, faults } = useFakeWorld()

const requestsOf = sessionId => world.model.requests.filter(request => request.sessionId === sessionId)
const working = sessionId => [{ sessionId, obstacle: 'working' }]

describe('an edit stops', () => {
  test('a running turn before the new one starts, and hands back the queue in order', async () => {
    const conversation = await faults.busyConversation()
    await world.sessions.prompt(conversation.id, 'queued too')
    await world.sessions.prompt(conversation.id, 'steer', 'steer')
    await faults.arm('accept', 'hold')
    const edited = faults.editAndArrive(conversation.id, 'edited')
    await faults.reached('accept')
    expect((await world.sessions.summary(conversation.id)).running).toBe(false)
    await faults.release('accept')
    const version = await edited

    expect(conversation.turn.aborted).toBe(true)
    expect(await faults.stateOf(conversation)).toEqual({
      versions: [version.id],
      rows: [version.id],
      handedBack: ['steer', 'queued', 'queued too'],
    })
    expect(requestsOf(conversation.id)).toHaveLength(2)
  })

  test('a turn that has taken a message but not yet shown it, and hands that back', async () => {
    const conversation = await world.sessions.create('one')
    await faults.arm('step', 'hold')
    await world.sessions.prompt(conversation.id, 'taken')
    await faults.reached('step')
    await faults.arm('stop', 'hold')
    const edited = faults.editAndArrive(conversation.id, 'edited')
    await faults.reached('stop')
    await Promise.all([faults.release('step'), faults.release('stop'), edited])

    expect((await faults.stateOf(conversation)).handedBack).toEqual(['taken'])
    expect(faults.sent('taken')).toEqual([])
  })

  test('a message that another tab sends in the middle of the stop, and hands that back', async () => {
    const conversation = await faults.busyConversation()
    await faults.arm('stop', 'hold')
    const edited = faults.editAndArrive(conversation.id, 'edited')
    await faults.reached('stop')
    await world.sessions.idle(conversation.id)
    await world.sessions.prompt(conversation.id, 'late')
    await Promise.all([faults.release('stop'), edited])

    expect((await faults.stateOf(conversation)).handedBack).toEqual(['queued', 'late'])
    expect(faults.sent('late')).toEqual([])
  })

  test('no message that it could not save, and fails instead', async () => {
    const conversation = await faults.busyConversation()
    await faults.arm('stop', 'hold')
    const edited = world.edit(conversation.id, -1, 'edited')
    await faults.reached('stop')
    await world.sessions.idle(conversation.id)
    vi.spyOn(Journal.prototype, 'record').mockImplementationOnce(() => {
      throw new Error('the disk is full')
    })
    await world.sessions.prompt(conversation.id, 'late')
    await faults.release('stop')

    expect((await edited).message).toContain('the disk is full')
    expect([faults.sent('late').length, (await faults.stateOf(conversation)).handedBack]).toEqual([1, ['queued']])
  })

  test('without handing back a message that ran before the stop came', async () => {
    const conversation = await faults.busyConversation()
    await faults.arm('cancel', 'hold')
    const edited = faults.editAndArrive(conversation.id, 'edited')
    await faults.reached('cancel')
    world.model.release()
    await world.request('queued')
    await Promise.all([faults.release('cancel'), edited])

    expect((await faults.stateOf(conversation)).handedBack).toEqual([])
  })

  test('another version that works, which a switch had left alone', async () => {
    const conversation = await world.sessions.create('one')
    const second = await faults.editAndArrive(conversation.id, '[hold] second')
    const turn = await world.request('[hold] second')
    await world.sessions.prompt(second.id, 'queued')
    expect((await world.switchTo(conversation.id, second.id)).stillVisible).toEqual(working(second.id))
    expect(turn.aborted).toBe(false)

    const third = await faults.editAndArrive(conversation.id, 'third')
    expect(turn.aborted).toBe(true)
    expect(await faults.stateOf(conversation)).toMatchObject({ rows: [third.id], handedBack: ['queued'] })
  })
})

test('work that does not stop in time refuses the edit, and the queue comes back', async () => {
  const conversation = await faults.busyConversation()
  await faults.arm('step', 'hold')
  world.model.release()
  await faults.reached('step')

  expect(await world.edit(conversation.id, 0, 'edited')).toMatchObject({ ok: false, code: 'stop-timeout' })
  await faults.release('step')
  await world.sessions.idle(conversation.id)
  expect(await faults.stateOf(conversation)).toEqual({ versions: [], rows: [conversation.id], handedBack: ['queued'] })
  expect([...faults.sent('edited'), ...faults.sent('queued')]).toEqual([])
})

describe('an edit stops nothing, and the original keeps its row,', () => {
  async function expectUntouched(conversation, version) {
    expect(await faults.stateOf(conversation)).toMatchObject({
      rows: [conversation.id, version.id].toSorted(),
      handedBack: [],
    })
    world.model.release()
    expect((await world.request('queued')).sessionId).toBe(conversation.id)
    expect(conversation.turn.aborted).toBe(false)
  }

  test('with stopActivity off', async () => {
    await world.configure({ stopActivity: false })
    const conversation = await faults.busyConversation()
    const version = await faults.editAndArrive(conversation.id, 'edited')

    expect(version.stillVisible).toEqual(working(conversation.id))
    await expectUntouched(conversation, version)
  })

  test('when the original is not to be archived', async () => {
    const conversation = await faults.busyConversation()
    await expectUntouched(conversation, await faults.editAndArrive(conversation.id, 'edited', { archive: false }))
  })
})

describe('work that the user was not shown', () => {
  const shownFor = async ({ sessionId, seq }) =>
    (await world.call('plan', { sessionId, seq })).value.work.map(({ id }) => id)

  test('refuses the edit, which then goes ahead with the new plan', async () => {
    const conversation = await faults.busyConversation()
    const request = await faults.editRequest(conversation.id)

    expect(await world.call('edit', { ...request, shown: [] })).toMatchObject({ code: 'plan-changed' })
    expect([(await world.sessions.rows(conversation)).all, conversation.turn.aborted]).toEqual([
      [conversation.id],
      false,
    ])

    const again = { ...request, requestId: 'again', shown: await shownFor(request) }
    expect([(await world.call('edit', again)).ok, conversation.turn.aborted]).toEqual([true, true])
  })

  test('is not stopped if it starts while the branch is being made', async () => {
    const conversation = await world.sessions.create('one')
    const request = await faults.editRequest(conversation.id)
    await faults.arm('verify', 'hold')
    const answer = world.call('edit', { ...request, shown: await shownFor(request) })
    await faults.reached('verify')
    await world.sessions.prompt(conversation.id, '[hold] meanwhile')
    await faults.release('verify')

    expect(await answer).toMatchObject({ code: 'plan-changed' })
    expect((await world.request('[hold] meanwhile')).aborted).toBe(false)
    expect(await faults.stateOf(conversation)).toEqual({ versions: [], rows: [conversation.id], handedBack: [] })
  })

  test('does not matter to an edit that stops nothing', async () => {
    const conversation = await faults.busyConversation()
    expect(await world.edit(conversation.id, 0, 'edited', { shown: [], archive: false })).toMatchObject({ ok: true })
  })
})

test('a handed-back message goes to one taker only, who gets it again on a repeat', async () => {
  const conversation = await faults.busyConversation()
  await faults.editAndArrive(conversation.id, 'edited')
  const ids = (await world.call('conversation', { sessionId: conversation.id })).value.handbacks.map(({ id }) => id)
  const take = async taker => (await world.call('takeHandbacks', { ids, taker })).value

  expect([ids.length, await take('left'), await take('right'), await take('left')]).toEqual([1, ids, [], ids])
  expect((await faults.stateOf(conversation)).handedBack).toEqual([])
})
