import { describe, expect, test } from 'vitest'
import { useFaultyWorld } from '../fixtures/faults.ts'

const { world, faults } = useFaultyWorld()

/** An edit, not yet sent, that would stop a turn and a queue. */
async function busyEdit() {
  const conversation = await faults.busyConversation()
  // What DSH has not written yet is DSH's to lose.
  await faults.tell('flush', { sessionId: conversation.id })
  return { conversation, request: await faults.editRequest(conversation.id) }
}

/** Kills DSH the moment that an edit reaches a point, and starts it again. */
async function crashAt(point) {
  const edit = await busyEdit()
  await faults.arm(point, 'kill')
  await world.call('edit', edit.request).catch(() => {})
  await world.dsh.stop('SIGKILL')
  expect(world.dsh.output).toContain(`killed at ${point}`)
  await faults.restart()
  return edit
}

/** The queued texts that are in the original's inbox or wait for a composer. */
async function queueOf(conversation) {
  await world.dsh.api('session.models', { sessionId: conversation.id })
  const { handedBack } = await faults.stateOf(conversation)
  return [...(await faults.queue(conversation.id)), ...handedBack]
}

async function expectNoTrace({ conversation, request }) {
  // Before any request to the plugin, so it is the start-up that clears the row.
  await expect.poll(async () => (await world.sessions.rows(conversation)).visible).toEqual([conversation.id])
  expect((await faults.stateOf(conversation)).versions).toEqual([])
  expect(await queueOf(conversation)).toEqual(['queued'])
  expect(faults.sent(request.text)).toEqual([])
}

async function expectResendToWork({ conversation, request }) {
  const { sessionId } = (await world.call('edit', request)).value
  await world.sessions.idle(sessionId)
  await world.switchTo(sessionId, conversation.id)
  expect(faults.sent(request.text)).toEqual([['one', request.text]])
  expect(await faults.stateOf(conversation)).toEqual({
    versions: [sessionId],
    rows: [sessionId],
    handedBack: ['queued'],
  })
}

describe('after DSH is killed', () => {
  test('at any step before the stop, only the original shows, with its queue, and a resend works', async () => {
    // One conversation waits at each point, so that one kill serves for all.
    const edits = []
    for (const point of ['check', 'cut', 'announce', 'branch', 'attach', 'verify', 'record']) {
      edits.push(await busyEdit())
      await faults.arm(point, 'hold')
      world.call('edit', edits.at(-1).request).catch(() => {})
      await faults.reached(point)
    }
    await faults.restart('SIGKILL')

    for (const edit of edits) {
      await expectNoTrace(edit)
      await expectResendToWork(edit)
    }
  })

  test('at the stop, only the original shows, with its queue, and a resend works', async () => {
    const edit = await crashAt('stop')
    await expectNoTrace(edit)
    await expectResendToWork(edit)
  })

  test('at the send, the same holds, and taking the queue back does not make the resend repeatable', async () => {
    const edit = await crashAt('send')
    const { conversation, request } = edit
    await expectNoTrace(edit)
    const [failed] = (await world.call('conversation', { sessionId: conversation.id })).value.handbacks
    await expectResendToWork(edit)
    const answer = await world.call('edit', request)
    await world.call('takeHandback', { id: failed.id })
    // Pushes the first answer out of the host's short memory.
    for (let n = 0; n < 256; n++) await world.call('edit', { ...request, requestId: `${n}`, seq: 0 })

    expect(await world.call('edit', request)).toEqual(answer)
  })

  test('with the message sent but not yet on record, the edit is whole and a resend sends nothing', async () => {
    const { conversation, request } = await crashAt('conclude')
    const { versions } = await faults.stateOf(conversation)
    const before = world.model.requests.length

    expect(versions).toHaveLength(1)
    expect((await world.sessions.typed(versions[0])).map(({ text }) => text)).toEqual(['one', request.text])
    expect(await queueOf(conversation)).toEqual(['queued'])
    expect((await world.call('edit', request)).value.sessionId).toBe(versions[0])
    await world.sessions.idle(versions[0])
    expect(world.model.requests).toHaveLength(before)
  })

  test('a version that still has a queue keeps its row', async () => {
    const conversation = await faults.busyConversation()
    await world.call('setPreference', { key: 'stopActivity', value: false })
    const version = await faults.editAndArrive(conversation.id, 'edited')
    await world.call('setPreference', { key: 'stopActivity' })
    await faults.tell('flush', { sessionId: conversation.id })
    await faults.restart('SIGKILL')

    const { stillVisible } = await world.switchTo(version.id, version.id)
    expect(stillVisible).toEqual([{ sessionId: conversation.id, obstacle: 'working' }])
    expect(await queueOf(conversation)).toEqual(['queued'])
  })
})
