import { expect, test } from 'vitest'
import { useFakeWorld } from '../../fakes/plugin.ts'

const { world, faults } = useFakeWorld()

const read = async sessionId => (await world.call('conversation', { sessionId })).value

/** An edit whose branch has accepted the message, and waits before its first step as it would to compact. */
async function slowEdit() {
  const conversation = await world.sessions.create('one', 'two')
  await faults.arm('send', 'hold')
  const { sessionId } = (await world.edit(conversation.id, 1, 'edited')).value
  await world.call('arrived', { sessionId })
  return { conversation, sessionId }
}

async function stop(sessionId) {
  await world.dsh.api('session.cancel', { sessionId })
  await faults.release('send')
  await world.sessions.idle(sessionId)
}

test('an edit is done, readable and in the only row before its first step, and nothing is handed back', async () => {
  const { conversation, sessionId } = await slowEdit()
  const done = { versions: [sessionId], rows: [sessionId], handedBack: [] }
  expect([await faults.stateOf(conversation), faults.sent('edited')]).toEqual([done, []])

  await faults.release('send')
  await world.sessions.idle(sessionId)
  await world.call('arrived', { sessionId })

  expect([await faults.stateOf(conversation), faults.sent('edited')]).toEqual([done, [['one', 'edited']]])
})

test('a message that is stopped before its first step is handed back once', async () => {
  const { conversation, sessionId } = await slowEdit()
  await stop(sessionId)
  await expect.poll(async () => (await faults.stateOf(conversation)).handedBack).toEqual(['edited'])

  const ids = (await read(sessionId)).handbacks.map(({ id }) => id)
  await world.call('takeHandbacks', { ids, taker: 'a tab' })
  await faults.restart()
  await world.call('arrived', { sessionId })

  expect((await faults.stateOf(conversation)).handedBack).toEqual([])
})

test('a message whose first step fails is handed back', async () => {
  const conversation = await world.sessions.create('one')
  await faults.arm('send', 'fail')

  await world.edit(conversation.id, 0, 'edited')

  await expect.poll(async () => (await faults.stateOf(conversation)).handedBack).toEqual(['edited'])
})

test('a message that was typed meanwhile is kept, and takes the place of the stopped one among the versions', async () => {
  const { conversation, sessionId } = await slowEdit()
  await world.sessions.prompt(sessionId, 'typed meanwhile')
  await stop(sessionId)
  await world.sessions.say(sessionId, 'and more')

  await expect
    .poll(async () => (await world.service.versions(sessionId)).value.map(({ excerpt, current }) => [excerpt, current]))
    .toEqual([
      ['two', false],
      ['typed meanwhile', true],
    ])
  expect((await faults.stateOf(conversation)).handedBack).toEqual(['edited'])
})

test('a message that a second edit stops is handed back once', async () => {
  const { conversation } = await slowEdit()
  await faults.arm('stop', 'hold')
  const second = world.edit(conversation.id, 0, 'again')
  await faults.reached('stop')
  await Promise.all([faults.release('stop'), faults.release('send')])

  await world.call('arrived', { sessionId: (await second).value.sessionId })

  expect((await faults.stateOf(conversation)).handedBack).toEqual(['edited'])
})

test('a steering message that was to run before the stopped one is handed back with it', async () => {
  const conversation = await world.sessions.create()
  await world.sessions.prompt(conversation.id, '[hold] one')
  for (const text of ['steer A', 'steer B']) await world.sessions.prompt(conversation.id, text, 'steer')
  world.model.release()
  await world.sessions.idle(conversation.id)
  await faults.arm('send', 'hold')
  const { sessionId } = (await world.edit(conversation.id, 2, 'edited')).value

  await stop(sessionId)
  await expect.poll(async () => (await faults.stateOf(conversation)).handedBack).toEqual(['steer A', 'edited'])
  await world.sessions.say(sessionId, 'sent again')

  await expect.poll(async () => (await world.service.versions(sessionId)).value[1].excerpt).toBe('sent again')
})
