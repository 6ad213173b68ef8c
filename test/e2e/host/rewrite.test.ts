// Rewrites of one real conversation with every kind of turn, judged by what the model gets next.
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { beforeAll, expect, test } from 'vitest'
import { useFaultyWorld } from '../../fixtures/faults.ts'
import { TEXT_MODEL, VISION_MODEL } from '../../harness/dsh.ts'
import { RED } from '../../harness/images.ts'
import { until } from '../../harness/sessions.ts'

const { world, faults } = useFaultyWorld()
const TOOL_TURN = '[think] [call glob {"pattern":"*.never"}] with an image'
/** The places of the source's replies. */
const [FIRST, SECOND, CALL, AFTER_CALL, HELD, STEERED] = [0, 1, 2, 3, 4, 5]
let source
/** What the model gets in a copy of the source that nothing has rewritten. */
let baseline
const versions = []

/** The messages that the model gets with one more prompt. Each tool result must answer a call just before it. */
async function nextRequest(sessionId) {
  await world.sessions.say(sessionId, 'next')
  const { messages } = world.model.requests.at(-1).body
  expect(world.model.requests.at(-1).sessionId).toBe(sessionId)
  const open = new Set()
  for (const message of messages) {
    if (message.role === 'tool') expect(open.delete(message.tool_call_id)).toBe(true)
    else expect(open.size).toBe(0)
    message.tool_calls?.forEach(({ id }) => open.add(id))
  }
  return messages
}

async function rewritten(...request) {
  const sessionId = await world.rewriteAndArrive(...request)
  versions.push(sessionId)
  return sessionId
}

const fork = async sessionId => (await world.dsh.api('session.fork', { sessionId })).sessionId
const indexOf = text => baseline.findIndex(({ content }) => JSON.stringify(content).includes(text))

beforeAll(async () => {
  const { model, sessions } = world
  const { id, path } = await sessions.create()
  await writeFile(join(path, 'AGENTS.md'), 'Always answer in rhyme.')
  await sessions.say(id, 'first [long]')
  await sessions.say(id, '[think] second [long]')
  await sessions.say(id, [RED, { type: 'text', text: TOOL_TURN }])
  await faults.tell('append', { sessionId: id, type: 'other-plugin/note' })
  await sessions.prompt(id, 'steered [hold]')
  await world.request('steered [hold]')
  await sessions.command(id, '/permission read-only')
  await sessions.prompt(id, 'steering', 'steer')
  await sessions.prompt(id, 'queued')
  model.release()
  await sessions.idle(id)
  source = id
  baseline = await nextRequest(await fork(id))
  model.requests.length = 0
})

test('a corrected reply is the only change that the model sees, and nothing runs until the next prompt', async () => {
  const version = await rewritten('correct', source, SECOND, { text: 'It is 42.' })
  expect(world.model.requests).toEqual([])

  const at = indexOf('Reply to: [think] second')
  expect(baseline[at].reasoning_content).toBeTruthy()
  expect(await nextRequest(version)).toEqual(baseline.with(at, { role: 'assistant', content: 'It is 42.' }))
})

test('a removed turn takes its image, tool call and result with it', async () => {
  const version = await rewritten('remove', source, AFTER_CALL)
  expect(world.model.requests).toEqual([])

  expect(await nextRequest(version)).toEqual(baseline.toSpliced(indexOf('with an image'), 4))
})

test('the project’s instructions outlast the first turn, which brought them', async () => {
  const version = await rewritten('remove', source, FIRST)

  const gone = [indexOf('first [long]'), indexOf('Reply to: first')]
  expect(indexOf('in rhyme')).toBeLessThan(gone[1])
  expect(await nextRequest(version)).toEqual(baseline.filter((_, index) => !gone.includes(index)))
})

test('a steered turn goes whole, and the permissions set during it and the message queued behind it stay', async () => {
  const version = await rewritten('remove', source, HELD)

  expect((await world.sessions.history(version)).projections.values.permissions.currentValue).toBe('read-only')
  const isOfTurn = ({ content }) => /^(Reply to: )?steer/.test(content)
  expect(await nextRequest(version)).toEqual(baseline.filter(message => !isOfTurn(message)))
})

test('a redo keeps the steps before it, steering included, and runs none of them again', async () => {
  await rewritten('redo', source, STEERED, { text: 'Be brief.' })

  const [request, ...others] = world.model.requests
  const kept = baseline.slice(0, indexOf('Reply to: steering'))
  expect(request.body.messages).toEqual([...kept, { role: 'user', content: 'Be brief.' }])
  expect(others).toEqual([])
})

test('a summary that covers the change is dropped, at a cost that the plan gives, and any other stays', async () => {
  const compacted = await rewritten('correct', source, SECOND, { text: 'Before the summary.' })
  await world.sessions.command(compacted, '/compact')
  await world.sessions.say(compacted, 'after the summary')
  const replies = await world.sessions.replies(compacted)
  const planAt = async index =>
    (await world.call('planRewrite', { kind: 'remove', sessionId: compacted, seq: replies.at(index).seq })).value

  const { lostSummary } = await planAt(CALL)
  expect(lostSummary.tokens).toBeGreaterThan(lostSummary.tokensNow)
  const under = JSON.stringify(await nextRequest(await rewritten('remove', compacted, CALL)))
  expect(under).toContain('Before the summary.')
  expect(under).not.toMatch(/SUMMARY|with an image/)

  expect((await planAt(-1)).lostSummary).toBeUndefined()
  const after = JSON.stringify(await nextRequest(await rewritten('correct', compacted, -1, { text: 'Still short.' })))
  expect(after).toMatch(/SUMMARY.*Still short\./)
})

test('a version in which nothing ran shows the model that the composer showed, and takes a later choice', async () => {
  const { id } = await world.sessions.create('one')
  await world.dsh.api('session.selectModel', { sessionId: id, ...TEXT_MODEL })
  await world.sessions.say(id, 'two')

  const version = await rewritten('remove', id, -1)

  expect((await world.dsh.api('session.models', { sessionId: version })).current).toMatchObject(TEXT_MODEL)
  await world.dsh.api('session.selectModel', { sessionId: version, ...VISION_MODEL })
  await world.sessions.say(version, `three ${'[long] '.repeat(200)}`)
  expect(world.model.requests.at(-1).body.model).toBe(VISION_MODEL.model)
})

test('a turn that was stopped before its first token, or failed, can be kept or removed', async () => {
  const { id } = await world.sessions.create('one [long]', 'refused [fail]')
  await world.sessions.prompt(id, 'stopped [silent]')
  await world.request('stopped [silent]')
  await world.dsh.api('session.cancel', { sessionId: id })
  await world.sessions.idle(id)

  let version = await rewritten('correct', id, 0, { text: 'Corrected. '.repeat(200) })
  for (const { id: messageId } of (await world.sessions.typed(id)).slice(1)) {
    const request = { requestId: crypto.randomUUID(), kind: 'remove', sessionId: version, messageId, archive: false }
    versions.push((version = (await world.call('rewrite', request)).value.sessionId))
  }

  await nextRequest(version)
  expect(world.model.requests.at(-1).prompts).toEqual(['one [long]', 'next'])
})

test('after a restart and without the plugin, each version loads, continues, forks and compacts', async () => {
  await faults.setEnabled(false)
  await world.dsh.restart()

  expect(versions.length).toBeGreaterThan(0)
  for (const version of versions) {
    const copy = await fork(version)
    expect(await nextRequest(copy)).toEqual(await nextRequest(version))
    await world.sessions.command(version, '/compact')
    await until(async () => (await world.sessions.events(version)).at(-1).type === 'command/done')
    expect(JSON.stringify(await nextRequest(version))).toContain('SUMMARY')
  }
})
