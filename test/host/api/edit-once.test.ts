import { describe, expect, test } from 'vitest'
import { useFakeWorld } from '../../fakes/plugin.ts'
import { expectWhole } from '../../harness/expect-whole.ts'

const setting = useFakeWorld()
const { world, faults } = setting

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
    await expectWhole(setting, conversation, request, first)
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
