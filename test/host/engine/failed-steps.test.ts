import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { describe, expect, test } from 'vitest'
import { useFakeWorld } from '../../fakes/plugin.ts'
import { expectWhole } from '../../harness/expect-whole.ts'

const setting = useFakeWorld()
const { world, faults } = setting

describe('a step that fails', () => {
  test.for([
    ['check', 'model-unavailable'],
    ['cut', 'session-unreadable'],
    ['branch', 'failed'],
    ['attach', 'failed'],
    ['verify', 'failed'],
    ['cancel', 'failed'],
  ])('at %s leaves the original running with its queue, and can be tried again', async ([point, code]) => {
    const conversation = await faults.busyConversation()
    const request = await faults.editRequest(conversation.id)
    await faults.arm(point, 'fail')

    expect(await world.call('edit', request)).toMatchObject({ ok: false, code, detail: `fault at ${point}` })
    expect(await faults.stateOf(conversation)).toEqual({ versions: [], rows: [conversation.id], handedBack: [] })
    expect(await faults.queue(conversation.id)).toEqual(['queued'])
    expect(conversation.turn.aborted).toBe(false)

    await expectWhole(
      setting,
      conversation,
      request,
      await world.call('edit', { ...request, requestId: `${point} again` }),
    )
  })

  test.for(['stop', 'accept'])('at %s hands the queue back to the original, and can be tried again', async point => {
    const conversation = await faults.busyConversation()
    const request = await faults.editRequest(conversation.id)
    await faults.arm(point, 'fail')

    expect(await world.call('edit', request)).toMatchObject({ ok: false, detail: `fault at ${point}` })
    expect(await faults.stateOf(conversation)).toEqual({
      versions: [],
      rows: [conversation.id],
      handedBack: ['queued'],
    })

    await expectWhole(
      setting,
      conversation,
      request,
      await world.call('edit', { ...request, requestId: `${point} again` }),
    )
  })

  test('after the branch has accepted the message leaves the edit standing', async () => {
    const conversation = await faults.busyConversation()
    const request = await faults.editRequest(conversation.id)
    await faults.arm('accepted', 'fail')

    await expectWhole(setting, conversation, request, await world.call('edit', request))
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
    const stray = (await world.sessions.rows(conversation)).visible.find(id => id !== conversation.id)
    return { conversation, stray }
  }

  test('is hidden when its conversation is next used', async () => {
    const { conversation, stray } = await strayBranch()
    expect(stray).toBeDefined()
    await expect.poll(() => faults.stateOf(conversation)).toMatchObject({ versions: [], rows: [conversation.id] })
  })

  test('is left alone once the user has typed in it', async () => {
    const { conversation, stray } = await strayBranch()
    await world.sessions.prompt(stray, '[hold] my own')
    const turn = await world.request('[hold] my own')
    await world.call('arrived', { sessionId: conversation.id })

    expect(await faults.stateOf(conversation)).toMatchObject({
      versions: [],
      rows: [conversation.id, stray].toSorted(),
    })
    expect(turn.aborted).toBe(false)
  })
})

describe('a store that cannot be written', () => {
  /** Fails the writes to a table that meet a condition, until the result is called. */
  function breakWrites(table, condition = 'true') {
    const sqlite = new DatabaseSync(join(world.host.dataFolder(), 'conversations.sqlite'))
    sqlite.exec(
      `CREATE TRIGGER broken BEFORE INSERT ON ${table} WHEN ${condition} BEGIN SELECT RAISE(ABORT, 'disk full'); END`,
    )
    return () => (sqlite.exec('DROP TRIGGER broken'), sqlite.close())
  }

  test.for([
    ['branch', 1],
    ['stop', 2],
  ])('for the %s step stops nothing, leaves no row, and works again once it is mended', async ([step, sessions]) => {
    const conversation = await faults.busyConversation()
    const request = await faults.editRequest(conversation.id)
    const mend = breakWrites('steps', `NEW.kind = '${step}'`)

    expect(await world.call('edit', request).finally(mend)).toMatchObject({ code: 'storage', detail: 'disk full' })
    expect(await faults.stateOf(conversation)).toEqual({ versions: [], rows: [conversation.id], handedBack: [] })
    expect((await world.sessions.rows(conversation)).all).toHaveLength(sessions)
    expect([await faults.queue(conversation.id), conversation.turn.aborted]).toEqual([['queued'], false])
    await expectWhole(setting, conversation, request, await world.call('edit', { ...request, requestId: 'mended' }))
  })

  test('for the version says that the edit was sent, finishes it once it is mended, and does not send it twice', async () => {
    const conversation = await faults.busyConversation()
    const request = await faults.editRequest(conversation.id)
    const mend = breakWrites('versions')
    expect(await world.call('edit', request).finally(mend)).toMatchObject({ ok: true })
    await world.configure(undefined)

    await expectWhole(setting, conversation, request, await world.call('edit', request))
  })

  test('refuses a setting, and still gives an original its row back', async () => {
    const conversation = await world.sessions.create('one')
    await faults.editAndArrive(conversation.id, 'two')
    const mends = breakWrites('preferences')
    expect(await world.call('setPreference', { key: 'archiveOriginal', value: false }).finally(mends)).toMatchObject({
      code: 'storage',
    })

    await world.call('restore', { sessionIds: [conversation.id] }).finally(breakWrites('marks'))

    expect((await faults.stateOf(conversation)).rows).toContain(conversation.id)
  })
})
