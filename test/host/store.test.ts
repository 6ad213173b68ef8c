import { cp, glob, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { useFaultyWorld } from '../fixtures/faults.ts'
import { projectRoot } from '../harness/dsh.ts'
import { until } from '../harness/sessions.ts'

const { world, faults } = useFaultyWorld()

const storage = (file = '') => join(world.dsh.home, 'storages', file)
const status = async () => (await world.call('status')).value
const archivedIds = async () => (await world.call('listArchived', {})).value.map(({ sessionId }) => sessionId)

/** The file that holds a version's record, with its parsed content. */
async function fileOf(sessionId) {
  for await (const file of glob('chat_edit_*.json', { cwd: storage() })) {
    const content = JSON.parse(await readFile(storage(file), 'utf8'))
    if (sessionId in content.tables.edits) return { path: storage(file), content }
  }
}

const recordOf = async sessionId => (await fileOf(sessionId)).content.tables.edits[sessionId]

async function editAndFinish(from, text) {
  const { id } = await faults.editAndArrive(from, text)
  await world.sessions.idle(id)
  await until(async () => (await recordOf(id)).state === 'done')
  return id
}

async function whilePluginIsOff(change) {
  await faults.setEnabled(false)
  await change()
  await faults.setEnabled(true)
}

// The sample is never to be changed. A new format gets a sample of its own.
test('the sample of format 1 opens, with its versions, queues, marks and settings', async () => {
  const conversation = await world.sessions.create()
  const [first, second, third, plain] = ['first', 'second', 'third', 'plain'].map(name => `session-${name}`)
  for (const sessionId of [first, second, third, plain])
    await world.dsh.api('session.create', { workspaceId: conversation.workspaceId, sessionId })
  await world.dsh.api('workspace.archiveSession', { sessionId: plain })
  await whilePluginIsOff(() => cp(join(projectRoot, 'test/fixtures/stored-format-1'), storage(), { recursive: true }))
  await world.switchTo(third, second)
  const state = await faults.stateOf({ ...conversation, id: first })
  const { handbacks } = (await world.call('conversation', { sessionId: first })).value

  expect(await status()).toMatchObject({ skippedRecords: 0, storageProblems: [], overrides: { stopActivity: false } })
  expect(state).toMatchObject({ versions: [second, third], rows: [conversation.id, first, third].toSorted() })
  expect(handbacks.map(({ messages }) => messages[0].content.at(-1).text).toSorted()).toEqual([
    'discarded before a crash',
    'discarded by a failed edit',
    'discarded by an edit',
  ])
  expect((await world.call('listArchived', {})).value).toMatchObject([
    { sessionId: second, conversation: first, prompt: '第二' },
    { sessionId: plain, prompt: '' },
  ])
  expect(await world.call('edit', { requestId: 'request-second', sessionId: first, seq: 0 })).toEqual({
    ok: true,
    value: { sessionId: second, messageId: 'message-b' },
  })
})

test.for([
  ['of a newer format', record => ({ ...record, format: 2 })],
  ['with a wrong field', record => ({ ...record, position: 'last' })],
  ['that is no object', () => null],
])('a record %s costs that link only, and is left as it is', async ([, damage]) => {
  const conversation = await world.sessions.create('one')
  const second = await editAndFinish(conversation.id, 'second')
  const third = await editAndFinish(second, 'third')
  const { skippedRecords } = await status()
  const { path, content } = await fileOf(second)
  const { edits } = content.tables
  const damaged = (edits[second] = damage(edits[second]))
  await whilePluginIsOff(() => writeFile(path, JSON.stringify(content)))

  expect(await status()).toMatchObject({ skippedRecords: skippedRecords + 1, storageProblems: [] })
  expect(await archivedIds()).toEqual(expect.arrayContaining([conversation.id, second]))
  await world.switchTo(second, third)
  const fourth = await editAndFinish(second, 'fourth')
  await world.call('restore', { sessionIds: [conversation.id] })

  expect(await faults.stateOf({ ...conversation, id: second })).toMatchObject({
    versions: [third, fourth],
    rows: [conversation.id, fourth].toSorted(),
  })
  expect(await recordOf(second)).toEqual(damaged)
})

test('a damaged record outlasts a write to its file', async () => {
  const conversation = await faults.busyConversation()
  const version = await editAndFinish(conversation.id, 'second')
  const { path, content } = await fileOf(version)
  const newer = { format: 2, parents: ['session-unknown'] }
  content.tables.edits['session-newer'] = newer
  await whilePluginIsOff(() => writeFile(path, JSON.stringify(content)))
  await world.call('takeHandback', { id: version })
  await until(async () => (await recordOf(version)).queue.length === 0)

  expect(await recordOf('session-newer')).toEqual(newer)
})

test('a storage file that is not JSON turns editing off, is left as it is, and hides no original', async () => {
  const conversation = await world.sessions.create('one')
  const version = await editAndFinish(conversation.id, 'second')
  const { path } = await fileOf(version)
  const whole = await readFile(path, 'utf8')
  await whilePluginIsOff(() => writeFile(path, whole.slice(0, -20)))

  expect(await world.edit(version, 0, 'third')).toMatchObject({
    code: 'editing-off',
    detail: expect.stringContaining('not valid JSON'),
  })
  expect(await archivedIds()).toContain(conversation.id)
  await world.call('restore', { sessionIds: [conversation.id] })
  expect((await world.sessions.rows(conversation)).visible).toContain(conversation.id)
  expect(await readFile(path, 'utf8')).toBe(whole.slice(0, -20))

  await whilePluginIsOff(() => writeFile(path, whole))
  expect((await faults.stateOf(conversation)).versions).toEqual([version])
})
