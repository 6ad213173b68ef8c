// The host half against a real agent: its jobs, sub-agents and schedules, what reaches its model, and other plugins.
import { describe, expect, test } from 'vitest'
import { fixtureRow, useFaultyWorld } from '../../fixtures/faults.ts'
import { agentsAtWork, isAlive } from '../../harness/agents.ts'
import { call } from '../../harness/prompts.ts'
import { until } from '../../harness/sessions.ts'

const { world, faults } = useFaultyWorld(fixtureRow('service-plugin'), {
  insert: [{ id: 'schedule', name: '@deepseek-ai/dsh-schedule' }],
})

const { conversationWithJob, startSubagent } = agentsAtWork(world)
const requestsOf = sessionId => world.model.requests.filter(request => request.sessionId === sessionId)
const rowsOf = async conversation => (await faults.stateOf(conversation)).rows
const working = sessionId => [{ sessionId, obstacle: 'working' }]
describe('an edit stops', () => {
  test('a background job, which the editor knew of, and whose end wakes nothing', async () => {
    const conversation = await conversationWithJob()
    expect((await world.plan(conversation.id, 0)).work).toMatchObject([{ kind: 'job' }])
    const before = requestsOf(conversation.id).length
    const version = await world.editAndArrive(conversation.id, 0, 'edited')
    await world.sessions.idle(version.id)

    expect(isAlive(conversation.pid)).toBe(false)
    expect(await rowsOf(conversation)).toEqual([version.id])
    expect(requestsOf(conversation.id)).toHaveLength(before)
  })

  test('a background sub-agent, and both versions can start another afterwards', async () => {
    const conversation = await world.sessions.create('one')
    const child = await startSubagent(conversation.id)
    expect((await world.plan(conversation.id, 1)).work).toMatchObject([{ kind: 'subagent', name: 'Wait' }])
    const before = requestsOf(conversation.id).length
    const { events } = await faults.tell('read', { sessionId: child.sessionId })
    const { seq } = events.find(({ type, data }) => type === 'user/message' && data.source.kind === 'user')
    expect(await world.call('edit', { requestId: 'in a sub-agent', sessionId: child.sessionId, seq })).toMatchObject({
      code: 'subagent',
    })
    const version = await faults.editAndArrive(conversation.id, 'edited')
    await world.sessions.idle(version.id)

    await until(() => child.aborted)
    expect(await rowsOf(conversation)).toEqual([version.id])
    expect(requestsOf(conversation.id)).toHaveLength(before)

    await world.switchTo(conversation.id, version.id)
    for (const sessionId of [conversation.id, version.id]) {
      const { sessionId: childId } = await startSubagent(sessionId)
      expect((await world.sessions.summary(childId)).parentSessionId).toBe(sessionId)
    }
  })
})

test('a version that was archived by hand gets its row back when its job ends and wakes it', async () => {
  await world.configure({ stopActivity: false })
  const conversation = await conversationWithJob()
  const version = await world.editAndArrive(conversation.id, 0, 'edited')
  expect(version.stillVisible).toEqual(working(conversation.id))
  await world.dsh.api('workspace.archiveSession', { sessionId: conversation.id })
  expect(await rowsOf(conversation)).toEqual([version.id])

  await faults.arm('step', 'hold')
  await conversation.finish()
  await expect.poll(() => rowsOf(conversation)).toContain(conversation.id)
  await faults.release('step')
  await expect.poll(() => rowsOf(conversation)).toEqual([version.id])
})

test('a schedule is never deleted or hidden, before or after a restart, and the new version does not own it', async () => {
  const conversation = await world.sessions.create(
    call('schedule_create', { prompt: 'Ping', every_seconds: 3600 }),
    'two',
  )
  const changes = async () =>
    (await world.sessions.events(conversation.id)).filter(({ type }) => type === 'schedule/change')
  expect((await world.plan(conversation.id, 1)).leftBehind).toMatchObject([{ kind: 'schedule' }])
  const second = await faults.editAndArrive(conversation.id, 'second')
  await world.sessions.idle(second.id)
  expect(second.stillVisible).toEqual(working(conversation.id))
  expect((await world.plan(second.id, 1)).leftBehind).toEqual([])
  expect(JSON.stringify((await world.request('second')).body)).toContain('will not arrive here')

  await faults.restart()
  const third = await faults.editAndArrive(second.id, 'third')
  expect(third.stillVisible).toEqual(working(conversation.id))
  expect(await rowsOf(conversation)).toEqual([conversation.id, third.id].toSorted())
  expect((await changes()).map(({ data }) => data.operation)).toEqual(['create'])
})

test("a log with another plugin's event gives a branch that loads after a restart", async () => {
  const conversation = await world.sessions.create('one')
  await faults.tell('append', { sessionId: conversation.id, type: 'other-plugin/note' })
  await world.sessions.say(conversation.id, 'two')
  const second = await faults.editAndArrive(conversation.id, 'second', { archive: false })
  await world.sessions.idle(second.id)
  await faults.restart()

  await expect(world.sessions.history(conversation.id)).rejects.toThrow('other-plugin/note')
  expect(await world.call('switch', { sessionId: conversation.id, from: second.id })).toMatchObject({
    code: 'session-unreadable',
  })
  expect((await world.sessions.events(second.id)).map(({ type }) => type)).toContain('other-plugin/note')
  await faults.editAndArrive(second.id, 'third')
  expect((await world.request('third')).prompts).toEqual(['one', 'third'])
})

test.for([
  ['of 8 MiB', `${'文'.repeat((8 * 1024 * 1024 - 2) / 3)}\n `],
  ['with control characters and half a surrogate pair', '\ufeff\0\r\n\u2028\x1b[31m\ud83d'],
])('text %s reaches the model byte for byte', async ([, text]) => {
  const { id } = await faults.editAndArrive((await world.sessions.create('one')).id, text)

  // Compared here, since a failing matcher would print it all.
  expect(requestsOf(id).map(({ prompts }) => prompts.map(prompt => prompt === text))).toEqual([[true]])
  await world.sessions.idle(id)
})

test('another plugin edits through the service, which comes back with the new config after a reload', async () => {
  const service = (method, ...args) => world.dsh.call('/service-user', method, args)
  const conversation = await world.sessions.create('one', 'two')
  const [first, second] = await world.sessions.typed(conversation.id)

  const { value } = await service('edit', { sessionId: conversation.id, seq: second.seq, text: 'three' })
  expect((await world.sessions.typed(value.sessionId)).at(-1).id).toBe(value.messageId)
  expect([(await world.request('three')).prompts, await rowsOf(conversation)]).toEqual([
    ['one', 'three'],
    [value.sessionId],
  ])
  expect((await service('versions', value.sessionId)).value).toMatchObject([
    { excerpt: 'two', model: 'deepseek-v4-flash' },
    { current: true },
  ])

  await world.configure({ editable: { first: false } })
  await until(() => service('listArchived').catch(() => false))
  expect(await service('edit', { sessionId: value.sessionId, messageId: first.id })).toMatchObject({
    detail: 'editable.first',
  })
})

test('after a restart, the service leads to the session last prompted, as DSH has it', async () => {
  const { id } = await world.sessions.create('a')
  const b = await faults.editAndArrive(id, 'b')
  await world.sessions.say(b.id, 'x')
  await world.sessions.idle((await faults.editAndArrive(b.id, 'y')).id)
  await world.switchTo(b.id, b.id)
  await world.sessions.say(b.id, 'went on here')
  await faults.restart()

  const { value } = await until(() => world.dsh.call('/service-user', 'versions', [id]).catch(() => false))

  expect(value.find(({ excerpt }) => excerpt === 'b').sessionId).toBe(b.id)
})

describe('the endpoints', () => {
  test('find no session under a name that is a path', async () => {
    expect(await world.call('plan', { sessionId: '../../settings.yaml', seq: 0 })).toMatchObject({
      code: 'session-not-found',
    })
  })

  test('refuse another origin', async () => {
    const conversation = await world.sessions.create('one')
    const request = await faults.editRequest(conversation.id)
    const statusWith = async headers => (await world.dsh.post('/chat-edit', 'edit', request, headers)).status

    expect(await statusWith({ origin: 'https://other.example' })).toBe(403)
    expect(await statusWith({ origin: 'http://127.0.0.1' })).toBe(403)
    expect(await statusWith({ origin: 'null' })).toBe(403)
    expect((await world.sessions.rows(conversation)).all).toEqual([conversation.id])
    expect(await statusWith({ origin: new URL(world.dsh.url).origin })).toBe(200)
  })
})
