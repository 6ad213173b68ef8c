// A real conversation with every kind of turn is edited, and also copied verbatim by DSH's own fork. The two must not differ.
import { beforeAll, expect, test } from 'vitest'
import { useFaultyWorld } from '../../fixtures/faults.ts'
import { RED } from '../../harness/images.ts'
import { until } from '../../harness/sessions.ts'

const { world, faults } = useFaultyWorld()
const isChunk = ({ type }) => type === 'assistant/chunk'
let source
let merged
let verbatim

/** Starts a turn, and waits until its first tokens are in the log. */
async function startHeldTurn(sessionId, text) {
  await world.sessions.prompt(sessionId, text)
  await world.request(text)
  await until(async () => (await world.sessions.events(sessionId)).at(-1).data.chunk?.text?.endsWith(']'))
}

async function writeConversation() {
  const { dsh, model, sessions } = world
  const { id } = await sessions.create('first [long]', '[think] reasoning [long]', 'third [long]')
  await sessions.command(id, '/compact')
  await sessions.say(id, [RED, { type: 'text', text: '[think] [call glob {"pattern":"**/*.never"}] tool and image' }])
  await sessions.command(id, '/permission read-only')

  await startHeldTurn(id, 'steered [hold]')
  await sessions.prompt(id, 'steering [steps 2]', 'steer')
  await sessions.prompt(id, 'queued')
  model.release()
  await sessions.idle(id)

  await startHeldTurn(id, '[think] stopped [hold]')
  await dsh.api('session.cancel', { sessionId: id })
  await sessions.idle(id)
  await sessions.say(id, 'refused [fail]')

  // A crash leaves a reply that exists only as chunks. An export puts them on disk first.
  await startHeldTurn(id, '[think] crashed [hold]')
  await (await fetch(new URL(`/api/session.export?sessionId=${id}`, dsh.url))).arrayBuffer()
  await faults.restart('SIGKILL')
  await sessions.say(id, 'last kept [long]')
  await sessions.say(id, 'to be replaced')
  return id
}

/** The body of the model request that `act` causes. */
async function requestOf(act) {
  world.model.requests.length = 0
  await act()
  const { sessionId, body } = await until(() => world.model.requests[0])
  await world.sessions.idle(sessionId)
  return { sessionId, body }
}

async function expectSameRequest(text) {
  const [one, other] = [
    await requestOf(() => world.sessions.prompt(merged.sessionId, text)),
    await requestOf(() => world.sessions.prompt(verbatim.sessionId, text)),
  ]
  expect(one.body).toEqual(other.body)
  return JSON.stringify(one.body)
}

/** The rows that DSH draws before the edited message, with their clocks, durations and speeds. */
async function transcriptOf({ sessionId }) {
  const tab = await world.open(sessionId)
  await tab.reply('edited').waitFor()
  await tab.button('Edit message').first().waitFor()
  const rows = await tab.page.locator('[data-chat-flow-kind]').allTextContents()
  await tab.page.close()
  return rows.slice(
    0,
    rows.findIndex(row => row.startsWith('edited')),
  )
}

async function expectSameTranscript() {
  const transcript = await transcriptOf(merged)
  expect(transcript).toEqual(await transcriptOf(verbatim))
  for (const text of ['first [long]', '[think] stopped [hold]', '[think] crashed [hold]'])
    expect(transcript.join()).toContain(`Reply to: ${text}`)
}

beforeAll(async () => {
  source = await writeConversation()
  merged = await requestOf(() => world.edit(source, -1, 'edited'))
  const { seq } = (await world.sessions.typed(source)).at(-2)
  const fork = await world.dsh.api('session.fork', { sessionId: source, atSeq: seq })
  verbatim = await requestOf(() => world.sessions.prompt(fork.sessionId, 'edited'))
})

test('a version holds a small part of the chunks, and every other event of a verbatim copy', async () => {
  const [ours, theirs] = await Promise.all([merged, verbatim].map(({ sessionId }) => world.sessions.events(sessionId)))
  const others = events => events.filter(event => !isChunk(event)).map(({ type }) => type)
  expect(others(ours)).toEqual(others(theirs))
  expect(others(ours)).toEqual(expect.arrayContaining(['compaction/summary', 'command/done', 'tool/result']))
  expect(ours.filter(isChunk).length).toBeLessThan(theirs.filter(isChunk).length / 10)
})

test('the model gets the same request as from a verbatim copy', () => {
  expect(merged.body).toEqual(verbatim.body)
  expect(JSON.stringify(merged.body)).toMatch(/SUMMARY.*image_url.*tool_calls.*steering.*queued.*stopped.*edited/)
})

test('the browser draws the same transcript', expectSameTranscript)

test('both still hold after a restart', async () => {
  await faults.restart()
  await expectSameTranscript()
  expect(await expectSameRequest('after a restart')).toContain('Reply to: edited')
})

test('a version compacts as a verbatim copy does', async () => {
  for (const { sessionId } of [merged, verbatim]) await world.sessions.command(sessionId, '/compact')
  const request = await expectSameRequest('after compacting')
  expect(request).toContain('SUMMARY')
  expect(request).not.toContain('last kept')
})

test("a log with another plugin's event is copied verbatim", async () => {
  const { id } = await world.sessions.create('one [long]')
  await faults.tell('append', { sessionId: id, type: 'other-plugin/note' })
  await world.sessions.say(id, 'two')
  const { sessionId } = await requestOf(() => world.edit(id, -1, 'edited'))

  const original = await world.sessions.events(id)
  const kept = original.slice(0, original.findLast(({ type }) => type === 'turn/start').seq)
  const copy = (await world.sessions.events(sessionId)).slice(0, kept.length)
  expect(copy).toEqual(kept.map(event => (event.type === 'other-plugin/note' ? { ...event, ignorable: true } : event)))
  expect(copy.filter(({ ignorable }) => ignorable)).toHaveLength(1)
})
