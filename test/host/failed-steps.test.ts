import { rename, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { useFaultyWorld } from '../fixtures/faults.ts'
import { until } from '../harness/sessions.ts'

const { world, faults } = useFaultyWorld()

async function expectWhole(conversation, request, result) {
  expect(result).toMatchObject({ ok: true })
  const { sessionId } = result.value
  await world.sessions.idle(sessionId)
  await world.switchTo(sessionId, conversation.id)
  expect(faults.sent(request.text)).toEqual([['one', request.text]])
  expect(faults.sent('queued')).toEqual([])
  expect(await faults.stateOf(conversation)).toEqual({
    versions: [sessionId],
    rows: [sessionId],
    handedBack: ['queued'],
  })
}

describe('a step that fails', () => {
  test.for([
    ['check', 'model-unavailable'],
    ['cut', 'failed'],
    ['announce', 'storage'],
    ['branch', 'failed'],
    ['attach', 'failed'],
    ['verify', 'failed'],
    ['record', 'storage'],
  ])('at %s leaves the original running with its queue, and can be tried again', async ([point, code]) => {
    const conversation = await faults.busyConversation()
    const request = await faults.editRequest(conversation.id)
    await faults.arm(point, 'fail')

    expect(await world.call('edit', request)).toMatchObject({ ok: false, code, detail: `fault at ${point}` })
    expect(await faults.stateOf(conversation)).toEqual({ versions: [], rows: [conversation.id], handedBack: [] })
    expect(await faults.queue(conversation.id)).toEqual(['queued'])
    expect(conversation.turn.aborted).toBe(false)

    await expectWhole(conversation, request, await world.call('edit', { ...request, requestId: `${point} again` }))
  })

  test.for(['stop', 'send'])('at %s hands the queue back to the original, and can be tried again', async point => {
    const conversation = await faults.busyConversation()
    const request = await faults.editRequest(conversation.id)
    await faults.arm(point, 'fail')

    expect(await world.call('edit', request)).toMatchObject({ ok: false, detail: `fault at ${point}` })
    expect(await faults.stateOf(conversation)).toEqual({
      versions: [],
      rows: [conversation.id],
      handedBack: ['queued'],
    })

    await expectWhole(conversation, request, await world.call('edit', { ...request, requestId: `${point} again` }))
  })

  test('to verify the permissions sends and stops nothing', async () => {
    const conversation = await faults.busyConversation()
    const request = await faults.editRequest(conversation.id)
    await faults.arm('tamper', 'hold')

    expect(await world.call('edit', request)).toMatchObject({ ok: false, code: 'unverified' })
    expect(await faults.stateOf(conversation)).toEqual({ versions: [], rows: [conversation.id], handedBack: [] })
    expect(conversation.turn.aborted).toBe(false)
    expect(faults.sent(request.text)).toEqual([])
  })

  test('to archive the original leaves the edit standing, and says so', async () => {
    const conversation = await world.sessions.create('one')
    await faults.arm('archive', 'fail')
    const version = await faults.editAndArrive(conversation.id, 'two')

    expect(version.stillVisible).toEqual([{ sessionId: conversation.id, obstacle: 'refused' }])
    expect((await faults.stateOf(conversation)).rows).toEqual([conversation.id, version.id].toSorted())
  })
})

describe('a branch that could not be hidden', () => {
  async function strayBranch() {
    const conversation = await world.sessions.create('one', 'two')
    const request = await faults.editRequest(conversation.id)
    await Promise.all([faults.arm('verify', 'fail'), faults.arm('archive', 'fail')])
    await world.call('edit', request)
    // Straight from DSH, since the plugin would settle the branch before answering.
    const stray = (await world.sessions.rows(conversation)).visible.find(id => id !== conversation.id)
    return { conversation, stray }
  }

  test('is hidden when its conversation is next used', async () => {
    const { conversation, stray } = await strayBranch()
    expect(stray).toBeDefined()
    expect(await faults.stateOf(conversation)).toMatchObject({ versions: [], rows: [conversation.id] })
  })

  test('is left alone once the user has typed in it', async () => {
    const { conversation, stray } = await strayBranch()
    await world.sessions.prompt(stray, '[hold] my own')
    const turn = await world.request('[hold] my own')

    expect(await faults.stateOf(conversation)).toMatchObject({
      versions: [],
      rows: [conversation.id, stray].toSorted(),
    })
    expect(turn.aborted).toBe(false)
  })
})

describe('a repeated request id', () => {
  test('gets the first answer, at once, later, after a config reload and after a restart', async () => {
    const conversation = await faults.busyConversation()
    const request = await faults.editRequest(conversation.id)
    const [first, ...repeats] = await Promise.all([1, 2, 3].map(() => world.call('edit', request)))
    repeats.push(await world.call('edit', { ...request, text: 'something else' }))
    await world.sessions.idle(first.value.sessionId)
    await world.configure({ editor: { doubleClick: false } })
    repeats.push(await world.call('edit', request))
    await faults.restart()
    repeats.push(await world.call('edit', request))

    expect(repeats).toEqual(Array(5).fill(first))
    await expectWhole(conversation, request, first)
  })

  test('gets the first refusal', async () => {
    const conversation = await world.sessions.create('one')
    const request = await faults.editRequest(conversation.id)
    await faults.arm('branch', 'fail')
    const first = await world.call('edit', request)

    expect(first.ok).toBe(false)
    expect(await world.call('edit', request)).toEqual(first)
  })

  test('brings back its version if another tab has archived it', async () => {
    const conversation = await world.sessions.create('one')
    const request = await faults.editRequest(conversation.id)
    const { sessionId } = (await world.call('edit', request)).value
    await world.sessions.idle(sessionId)
    await world.switchTo(conversation.id, sessionId)
    expect((await faults.stateOf(conversation)).rows).toEqual([conversation.id])

    await world.call('edit', request)
    expect((await faults.stateOf(conversation)).rows).toContain(sessionId)
  })
})

describe('a config reload', () => {
  test.for(['branch', 'stop', 'send'])('while an edit is at %s lets it finish', async point => {
    const conversation = await faults.busyConversation()
    const request = await faults.editRequest(conversation.id)
    await faults.arm(point, 'hold')
    const answer = world.call('edit', request)
    await faults.reached(point)
    const reloaded = world.configure({ editor: { doubleClick: false } })
    await until(async () => !(await faults.isServing()))
    await faults.release(point)
    await reloaded

    expect((await world.call('status')).value.storageProblems).toEqual([])
    expect(await world.call('edit', request)).toEqual(await answer)
    await expectWhole(conversation, request, await answer)
  })

  test('leaves a running branch running', async () => {
    const conversation = await world.sessions.create('one')
    const version = await faults.editAndArrive(conversation.id, '[hold] edited')
    const turn = await world.request('[hold] edited')
    await world.configure({ editor: { doubleClick: false } })
    world.model.release()
    await world.sessions.idle(version.id)

    expect(turn.aborted).toBe(false)
    const end = (await world.sessions.events(version.id)).findLast(({ type }) => type === 'turn/end')
    expect(end.data.reason.kind).toBe('completed')
  })

  test('shows an archived version that began to work while the plugin was away', async () => {
    const conversation = await world.sessions.create('one')
    await faults.editAndArrive(conversation.id, 'two')
    await faults.setEnabled(false)
    await world.sessions.prompt(conversation.id, '[hold] unseen')
    await world.request('[hold] unseen')
    await faults.setEnabled(true)

    await expect.poll(async () => (await world.sessions.rows(conversation)).visible).toContain(conversation.id)
  })
})

describe('storage that cannot be written', () => {
  /** Puts a file where one of DSH's folders was, which stops root too. */
  async function breakStorage(name = 'storages') {
    const folder = join(world.dsh.home, name)
    await rename(folder, `${folder}.away`)
    await writeFile(folder, '')
    return () => rm(folder).then(() => rename(`${folder}.away`, folder))
  }

  test('refuses an edit and a setting, changes nothing, and works again once it is mended', async () => {
    const conversation = await faults.busyConversation()
    const request = await faults.editRequest(conversation.id)
    const mend = await breakStorage()
    const answers = [
      await world.call('edit', request),
      await world.call('setPreference', { key: 'archiveOriginal', value: false }),
    ]
    await mend()

    expect(answers).toMatchObject([{ code: 'storage' }, { code: 'storage' }])
    expect((await world.sessions.rows(conversation)).all).toEqual([conversation.id])
    expect(conversation.turn.aborted).toBe(false)
    await expectWhole(conversation, request, await world.call('edit', { ...request, requestId: 'mended' }))
  })

  test("for the branch's log stops nothing, and leaves no row once it is mended", async () => {
    const conversation = await faults.busyConversation()
    const request = await faults.editRequest(conversation.id)
    await faults.tell('flush', { sessionId: conversation.id })
    const mend = await breakStorage('sessions')
    const answer = await world.call('edit', request).finally(mend)

    expect(answer).toMatchObject({ ok: false })
    expect(await faults.stateOf(conversation)).toEqual({ versions: [], rows: [conversation.id], handedBack: [] })
    expect(conversation.turn.aborted).toBe(false)
    await expectWhole(conversation, request, await world.call('edit', { ...request, requestId: 'log mended' }))
  })

  test('from the middle of an edit keeps the queue, and leaves no row once it is mended', async () => {
    const conversation = await faults.busyConversation()
    await faults.arm('record', 'hold')
    const answer = world.call('edit', await faults.editRequest(conversation.id))
    await faults.reached('record')
    const mend = await breakStorage()
    await faults.release('record')
    await answer.finally(mend)

    expect(await answer).toMatchObject({ code: 'storage' })
    expect(await faults.stateOf(conversation)).toEqual({ versions: [], rows: [conversation.id], handedBack: [] })
    expect(await faults.queue(conversation.id)).toEqual(['queued'])
  })
})
