import { existsSync } from 'node:fs'
import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { useFaultyWorld } from '../fixtures/faults.ts'
import { until } from '../harness/sessions.ts'

const { world, faults } = useFaultyWorld({ insert: [{ id: 'schedule', name: '@deepseek-ai/dsh-schedule' }] })

const call = (tool, args) => `[call ${tool} ${JSON.stringify(args)}]`
const requestsOf = sessionId => world.model.requests.filter(request => request.sessionId === sessionId)
const rowsOf = async conversation => (await faults.stateOf(conversation)).rows
const working = sessionId => [{ sessionId, obstacle: 'working' }]
const isAlive = pid => {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

/** Starts a background job in turn 1, which runs until `finish` is called, and then has a turn 2. */
async function conversationWithJob() {
  const conversation = await world.sessions.create()
  // Not every machine has a sandbox that DSH can use.
  await world.sessions.command(conversation.id, '/permission danger-full-access')
  const command = 'echo $$ > pid.new; mv pid.new pid; until test -e done -o ! -e pid; do sleep 0.05; done'
  await world.sessions.say(conversation.id, call('bash', { command, description: 'Wait', run_in_background: true }))
  await world.sessions.say(conversation.id, 'two')
  const file = name => join(conversation.path, name)
  await until(() => existsSync(file('pid')))
  return { ...conversation, pid: Number(await readFile(file('pid'))), finish: () => writeFile(file('done'), '') }
}

/** Has a session start a background sub-agent, and gives the model request on which that one waits. */
async function startSubagent(sessionId) {
  const task = `task ${crypto.randomUUID()} [hold]`
  // The tag is escaped, so that it holds the sub-agent and not its parent.
  const prompt = call('subagent', { description: 'Wait', prompt: task }).replace('[hold]', '\\u005bhold]')
  await world.sessions.say(sessionId, prompt)
  return world.request(task)
}

describe('an edit stops', () => {
  test('a running turn before the new one starts, and hands back the queue in order', async () => {
    const conversation = await faults.busyConversation()
    await world.sessions.prompt(conversation.id, 'queued too')
    await world.sessions.prompt(conversation.id, 'steer', 'steer')
    await faults.arm('send', 'hold')
    const edited = faults.editAndArrive(conversation.id, 'edited')
    await faults.reached('send')
    expect((await world.sessions.summary(conversation.id)).running).toBe(false)
    await faults.release('send')
    const version = await edited

    await until(() => conversation.turn.aborted)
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

  test('without handing back a message that ran before the stop came', async () => {
    const conversation = await faults.busyConversation()
    await faults.arm('record', 'hold')
    const edited = faults.editAndArrive(conversation.id, 'edited')
    await faults.reached('record')
    world.model.release()
    await world.request('queued')
    await Promise.all([faults.release('record'), edited])

    expect((await faults.stateOf(conversation)).handedBack).toEqual([])
  })

  test('a background job, which the editor knew of, and whose end wakes nothing', async () => {
    const conversation = await conversationWithJob()
    const { seq } = (await world.sessions.typed(conversation.id)).at(-1)
    expect((await world.call('preview', { sessionId: conversation.id, seq })).value.working).toBe(true)
    const before = requestsOf(conversation.id).length
    const version = await faults.editAndArrive(conversation.id, 'edited')
    await world.sessions.idle(version.id)

    expect(isAlive(conversation.pid)).toBe(false)
    expect(await rowsOf(conversation)).toEqual([version.id])
    expect(requestsOf(conversation.id)).toHaveLength(before)
  })

  test('a background sub-agent, and both versions can start another afterwards', async () => {
    const conversation = await world.sessions.create('one')
    const child = await startSubagent(conversation.id)
    const before = requestsOf(conversation.id).length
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

  test('another version that works, which a switch had left alone', async () => {
    const conversation = await world.sessions.create('one')
    const second = await faults.editAndArrive(conversation.id, '[hold] second')
    const turn = await world.request('[hold] second')
    await world.sessions.prompt(second.id, 'queued')
    expect((await world.switchTo(conversation.id, second.id)).stillVisible).toEqual(working(second.id))
    expect(turn.aborted).toBe(false)

    const third = await faults.editAndArrive(conversation.id, 'third')
    await until(() => turn.aborted)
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

describe('a version gets its row back when', () => {
  test('its background job ends after it was archived', async () => {
    await world.configure({ stopActivity: false })
    const conversation = await conversationWithJob()
    const version = await faults.editAndArrive(conversation.id, 'edited')
    expect(version.stillVisible).toEqual(working(conversation.id))
    await world.dsh.api('workspace.archiveSession', { sessionId: conversation.id })
    expect(await rowsOf(conversation)).toEqual([version.id])

    await conversation.finish()
    await expect.poll(() => rowsOf(conversation)).toContain(conversation.id)
  })

  test('it is prompted while it is being archived', async () => {
    const conversation = await world.sessions.create('one')
    await faults.arm('archive', 'hold')
    const edited = faults.editAndArrive(conversation.id, 'edited')
    await faults.reached('archive')
    await world.sessions.prompt(conversation.id, '[hold] meanwhile')
    await faults.release('archive')

    expect((await edited).stillVisible).toEqual(working(conversation.id))
    expect(await rowsOf(conversation)).toContain(conversation.id)
  })
})

test('a schedule is never deleted or hidden, before or after a restart, and the new version does not own it', async () => {
  const conversation = await world.sessions.create(
    call('schedule_create', { prompt: 'Ping', every_seconds: 3600 }),
    'two',
  )
  const changes = async () =>
    (await world.sessions.events(conversation.id)).filter(({ type }) => type === 'schedule/change')
  const second = await faults.editAndArrive(conversation.id, 'second')
  await world.sessions.idle(second.id)
  expect(second.stillVisible).toEqual(working(conversation.id))

  await faults.restart()
  const third = await faults.editAndArrive(second.id, 'third')
  expect(third.stillVisible).toEqual(working(conversation.id))
  expect(await rowsOf(conversation)).toEqual([conversation.id, third.id].toSorted())
  expect((await changes()).map(({ data }) => data.operation)).toEqual(['create'])
})
