import { describe, expect, onTestFinished, test } from 'vitest'
import { parseConfig } from '../../../src/core/config.ts'
import { start } from '../../../src/host/start.ts'
import { createFakeHost } from '../../fakes/host.ts'
import { useFakeWorld } from '../../fakes/plugin.ts'
import { expectWhole } from '../../harness/expect-whole.ts'

const setting = useFakeWorld()
const { world, faults } = setting

/** An edit that would stop a turn and a queue, waiting at a point. */
async function editHeldAt(point) {
  const conversation = await faults.busyConversation()
  const request = await faults.editRequest(conversation.id)
  await faults.arm(point, 'hold')
  const answer = world.call('edit', request)
  await faults.reached(point)
  return { conversation, request, answer }
}

/** The queued texts that are in the original's inbox or wait for a composer. */
const queueOf = async conversation => [
  ...faults.queue(conversation.id),
  ...(await faults.stateOf(conversation)).handedBack,
]

const rowsOf = async conversation => (await world.sessions.rows(conversation)).visible

describe('after DSH is killed', () => {
  test.for(['check', 'cut', 'branch', 'attach', 'verify', 'cancel', 'stop', 'accept'])(
    'at %s, only the original shows, with its queue, and a resend works',
    async point => {
      const { conversation, request } = await editHeldAt(point)
      await faults.restart('SIGKILL')

      // Before any request to the plugin, so it is the start-up that clears the row.
      await expect.poll(() => rowsOf(conversation)).toEqual([conversation.id])
      expect((await faults.stateOf(conversation)).versions).toEqual([])
      expect(await queueOf(conversation)).toEqual(['queued'])
      expect(faults.sent(request.text)).toEqual([])
      await expectWhole(setting, conversation, request, await world.call('edit', request))
    },
  )

  test.for(['accepted', 'pin'])(
    'at %s, the edit is whole, has the only row, and a resend sends nothing',
    async point => {
      const { conversation, request } = await editHeldAt(point)
      const { sessionId } = await world.request(request.text)
      await faults.restart('SIGKILL')

      await expect.poll(() => rowsOf(conversation)).toEqual([sessionId])
      await expectWhole(setting, conversation, request, await world.call('edit', request))
    },
  )

  test('before the first step of the branch, the message is handed back there with the queue', async () => {
    const { conversation, request, answer } = await editHeldAt('send')
    const { sessionId } = (await answer).value
    await faults.restart('SIGKILL')

    await expect
      .poll(() => faults.stateOf(conversation))
      .toEqual({ versions: [sessionId], rows: [sessionId], handedBack: ['queued', request.text] })
  })

  test('taking the queue back does not make the resend repeatable', async () => {
    const { conversation, request } = await editHeldAt('accept')
    await faults.restart('SIGKILL')
    const answer = await world.call('edit', request)
    const { handbacks } = (await world.call('conversation', { sessionId: conversation.id })).value
    await world.call('takeHandbacks', { ids: handbacks.map(({ id }) => id), taker: 'a tab' })
    // Pushes the first answer out of the host's short memory.
    for (let n = 0; n < 256; n++) await world.call('edit', { ...request, requestId: `${n}`, seq: 0 })

    expect(await world.call('edit', request)).toEqual(answer)
  })

  test.for(['unarchive', 'pin'])('in a switch, at %s, the conversation has one row', async point => {
    const conversation = await world.sessions.create('one')
    const second = await faults.editAndArrive(conversation.id, 'two')
    await faults.arm(point, 'hold')
    void world.call('switch', { sessionId: conversation.id, from: second.id })
    await faults.reached(point)
    await faults.restart('SIGKILL')

    await expect.poll(() => rowsOf(conversation)).toEqual([point === 'pin' ? conversation.id : second.id])
  })

  test('a version that still has a queue keeps its row', async () => {
    const conversation = await faults.busyConversation()
    await world.call('setPreference', { key: 'stopActivity', value: false })
    const version = await faults.editAndArrive(conversation.id, 'edited')
    await faults.restart('SIGKILL')

    const { stillVisible } = await world.switchTo(version.id, version.id)
    expect(stillVisible).toEqual([{ sessionId: conversation.id, obstacle: 'working' }])
    expect(await queueOf(conversation)).toEqual(['queued'])
  })
})

describe('a config reload', () => {
  test.for(['branch', 'stop', 'accept'])('while an edit is at %s lets it finish', async point => {
    const { conversation, request, answer } = await editHeldAt(point)
    const reloaded = world.configure({ editor: { doubleClick: false } })
    await faults.release(point)
    await reloaded

    expect((await world.call('status')).value.storageProblems).toEqual([])
    expect(await world.call('edit', request)).toEqual(await answer)
    await expectWhole(setting, conversation, request, await answer)
  })
})

describe('a second DSH on the same home', () => {
  /** It sees the logs, but not what the first one's agents are doing. */
  async function startSecond() {
    const host = { ...createFakeHost(world.dsh), workOf: () => [], archiveObstacle: async () => undefined }
    const running = await start(host, parseConfig({}))
    onTestFinished(() => running.close())
    return host
  }

  test('leaves the edit that the first is making alone', async () => {
    const { conversation, request, answer } = await editHeldAt('accept')
    const second = await startSecond()
    await second.call('arrived', { sessionId: conversation.id })
    expect(await rowsOf(conversation)).toHaveLength(2)
    await faults.release('accept')

    await expectWhole(setting, conversation, request, await answer)
  })

  test("takes neither the first one's slow first step for a lost message, nor its working version for an idle one", async () => {
    const conversation = await faults.busyConversation()
    await world.call('setPreference', { key: 'stopActivity', value: false })
    await faults.arm('send', 'hold')
    const { sessionId } = (await world.edit(conversation.id, 0, 'edited')).value

    await (await startSecond()).call('arrived', { sessionId })

    expect(await faults.stateOf(conversation)).toMatchObject({
      rows: [conversation.id, sessionId].toSorted(),
      handedBack: [],
    })
  })

  test('loses none of the versions that both make', async () => {
    const hosts = [world.host, await startSecond()]
    const conversation = await world.sessions.create('one', 'two')
    const typed = await world.sessions.typed(conversation.id)
    const edit = (_, n) =>
      hosts[n % 2].call('edit', {
        requestId: `${n}`,
        sessionId: conversation.id,
        seq: typed[+(n % 3 > 0)].seq,
        archive: false,
      })

    const answers = await Promise.all(Array.from({ length: 20 }, edit))

    const listed = (await world.service.versions(conversation.id)).value.map(({ messageId }) => messageId)
    expect(listed.toSorted()).toEqual(
      [...typed.map(({ id }) => id), ...answers.map(({ value }) => value.messageId)].toSorted(),
    )
  })
})
