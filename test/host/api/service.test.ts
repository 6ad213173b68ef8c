import { expect, test } from 'vitest'
import { useFakeWorld } from '../../fakes/plugin.ts'
import { VISION_MODEL } from '../../harness/dsh.ts'

const { world, faults } = useFakeWorld()

const service = (method, ...args) => world.service[method](...args)
const rowsOf = async conversation => (await world.sessions.rows(conversation)).visible
const archivedIds = async () => (await service('listArchived')).value.map(({ sessionId }) => sessionId)

async function edited() {
  const conversation = await world.sessions.create('one', 'two')
  const [, two] = await world.sessions.typed(conversation.id)
  const { value } = await service('edit', { sessionId: conversation.id, seq: two.seq, text: 'three' })
  await world.sessions.idle(value.sessionId)
  return { conversation, two, ...value }
}

test('edit makes a version, and archives the original', async () => {
  const { conversation, sessionId, messageId, stillVisible } = await edited()

  expect(faults.sent('three')).toEqual([['one', 'three']])
  expect((await world.sessions.typed(sessionId)).at(-1).id).toBe(messageId)
  expect(stillVisible).toEqual([])
  expect(await rowsOf(conversation)).toEqual([sessionId])
})

test('edit retries a message named by its id, once per request id, and can keep the original', async () => {
  const conversation = await world.sessions.create('one')
  const [{ id }] = await world.sessions.typed(conversation.id)
  const request = { sessionId: conversation.id, messageId: id, requestId: 'mine', archive: false }
  const [first, second] = await Promise.all([service('edit', request), service('edit', request)])
  await world.sessions.idle(first.value.sessionId)

  expect(second).toEqual(first)
  expect(faults.sent('one')).toEqual([['one'], ['one']])
  expect(await rowsOf(conversation)).toHaveLength(2)
})

test('getText gives a message as it was typed, by seq, by id or by a reply', async () => {
  const text = '\n  <a>x</a>\t \n'
  const { id: sessionId } = await world.sessions.create(text)
  const [{ seq, id }] = await world.sessions.typed(sessionId)
  const reply = (await world.sessions.events(sessionId)).find(({ type }) => type === 'assistant/message')

  for (const name of [{ seq }, { messageId: id }, { replyId: reply.data.message.id }]) {
    expect(await service('getText', { sessionId, ...name })).toEqual({ ok: true, value: text })
  }
})

test('versions lists a conversation, and marks what the session holds', async () => {
  const { conversation, two, sessionId, messageId } = await edited()
  const both = { of: 2, depth: 0, model: VISION_MODEL.model, time: expect.any(Number) }

  expect((await service('versions', sessionId)).value).toEqual([
    { ...both, number: 1, messageId: two.id, sessionId: conversation.id, excerpt: 'two', current: false },
    { ...both, number: 2, messageId, sessionId, excerpt: 'three', current: true },
  ])
  expect(await service('versions', (await world.sessions.create('plain')).id)).toEqual({ ok: true, value: [] })
})

test('unarchive restores a listed original for good, and archive hides it again', async () => {
  const { conversation, sessionId } = await edited()
  expect((await service('listArchived')).value[0]).toMatchObject({ sessionId: conversation.id, prompt: 'two' })

  await service('unarchive', conversation.id)
  await world.switchTo(sessionId, conversation.id)
  expect(await rowsOf(conversation)).toHaveLength(2)
  expect(await archivedIds()).not.toContain(conversation.id)

  expect(await service('archive', conversation.id)).toEqual({ ok: true, value: undefined })
  expect(await rowsOf(conversation)).toEqual([sessionId])
})

test('archive refuses a working session', async () => {
  const conversation = await faults.busyConversation()

  expect(await service('archive', conversation.id)).toMatchObject({ code: 'not-archived', detail: 'working' })
  expect(await rowsOf(conversation)).toEqual([conversation.id])
})

test('a session that was never edited stays within reach once archived, and shows when it works', async () => {
  const [conversation, byUser] = [await world.sessions.create('one'), await world.sessions.create('one')]
  await service('archive', conversation.id)
  await world.dsh.api('workspace.archiveSession', { sessionId: byUser.id })
  await faults.restart()
  expect(await archivedIds()).toContain(conversation.id)
  expect(await archivedIds()).not.toContain(byUser.id)

  await world.sessions.prompt(conversation.id, 'awake')
  await expect.poll(() => rowsOf(conversation)).toEqual([conversation.id])
})

test.for(['edit', 'getText', 'archive', 'unarchive', 'versions'])(
  '%s answers a bad argument with a code',
  async method => {
    for (const args of [[], [null], [42], [{}]]) {
      expect(await service(method, ...args)).toMatchObject({ ok: false, code: 'bad-request' })
    }
  },
)

test('with an invalid config, edit is refused and an original can still be restored', async () => {
  const { conversation, sessionId, messageId } = await edited()
  await world.configure({ archiveOriginal: 'maybe' })

  expect(await service('edit', { sessionId, messageId })).toMatchObject({ code: 'editing-off' })
  await service('unarchive', conversation.id)
  expect(await rowsOf(conversation)).toContain(conversation.id)
})

test('the service comes back after a config reload, and obeys the new config', async () => {
  const { id: sessionId } = await world.sessions.create('one')
  const [{ seq }] = await world.sessions.typed(sessionId)
  await world.configure({ editable: { first: false } })

  expect(await service('edit', { sessionId, seq })).toMatchObject({ code: 'not-editable', detail: 'editable.first' })
})

test('edit resolves only once the message is in the transcript', async () => {
  const { id } = await world.sessions.create('one')
  const [{ seq }] = await world.sessions.typed(id)
  await faults.arm('send', 'hold')
  const read = service('edit', { sessionId: id, seq, text: 'two' }).then(({ value: { sessionId, messageId } }) =>
    service('getText', { sessionId, messageId }),
  )
  await expect.poll(archivedIds).toEqual([id])
  await faults.release('send')

  expect(await read).toEqual({ ok: true, value: 'two' })
})

test('every method answers with a code while the plugin is not running', async () => {
  await world.stop()
  expect(await service('listArchived')).toMatchObject({ ok: false, code: 'editing-off' })
})

test('edit fails if its turn ends without the message', async () => {
  const { id } = await world.sessions.create('one')
  const [{ seq }] = await world.sessions.typed(id)
  await faults.arm('send', 'fail')

  expect(await service('edit', { sessionId: id, seq, text: 'two' })).toMatchObject({ ok: false, code: 'failed' })
})
