import * as fc from 'fast-check'
import { afterEach, describe, expect, test, vi } from 'vitest'
import { useFakeWorld } from '../../fakes/plugin.ts'

const { world, faults } = useFakeWorld()

const rowsOf = async conversation => (await world.sessions.rows(conversation)).visible
const working = sessionId => [{ sessionId, obstacle: 'working' }]
const read = async sessionId => (await world.call('conversation', { sessionId })).value
const archiveByHand = sessionId => world.dsh.api('workspace.archiveSession', { sessionId })

afterEach(() => void vi.useRealTimers())

describe('the version that was left', () => {
  test('keeps its row while the tab opens the head, and loses it without the tab after that', async () => {
    const conversation = await world.sessions.create('one')
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
    const { sessionId } = (await world.edit(conversation.id, 0, 'two')).value

    await vi.advanceTimersByTimeAsync(2900)
    expect([await rowsOf(conversation), (await read(sessionId)).leaving]).toEqual([
      [sessionId, conversation.id],
      [conversation.id],
    ])
    await vi.advanceTimersByTimeAsync(200)
    expect(await rowsOf(conversation)).toEqual([sessionId])
  })

  test('is not archived by a late word from a tab that opened an earlier head', async () => {
    const conversation = await world.sessions.create('one')
    const { sessionId } = (await world.edit(conversation.id, 0, 'two')).value
    await world.edit(sessionId, 0, 'three')

    await world.call('arrived', { sessionId })

    expect(await rowsOf(conversation)).toContain(sessionId)
  })

  test('loses its row when its turn ends', async () => {
    const conversation = await world.sessions.create('one')
    const second = await faults.editAndArrive(conversation.id, '[hold] two')
    expect((await world.switchTo(conversation.id, second.id)).stillVisible).toEqual(working(second.id))

    world.model.release()

    await expect.poll(() => rowsOf(conversation)).toEqual([conversation.id])
  })

  test('loses its row when its job ends, with no turn to tell of it', async () => {
    await world.configure({ stopActivity: false })
    const conversation = await world.sessions.create('[call bash {"run_in_background":true}]')
    const second = await faults.editAndArrive(conversation.id, 'two')
    expect(second.stillVisible).toEqual(working(conversation.id))

    world.dsh.session(conversation.id).jobs.clear()

    await expect.poll(() => rowsOf(conversation)).toEqual([second.id])
  })

  test('keeps its row if the user has archived the head, or it was deleted', async () => {
    for (const remove of [archiveByHand, id => world.dsh.sessions.delete(id)]) {
      const conversation = await world.sessions.create('one')
      const { sessionId } = (await world.edit(conversation.id, 0, 'two')).value
      await remove(sessionId)

      await world.call('arrived', { sessionId })

      expect(await rowsOf(conversation)).toEqual([conversation.id])
    }
  })

  test('leads a tab to the head, also after a restart, unless it was the user who archived it', async () => {
    const conversation = await world.sessions.create('one')
    const second = await faults.editAndArrive(conversation.id, 'two')
    const third = await faults.editAndArrive(second.id, 'three', { archive: false })
    await archiveByHand(second.id)
    await faults.restart()

    const destinations = [conversation, second, third].map(async ({ id }) => (await read(id)).destination)
    expect(await Promise.all(destinations)).toEqual([third.id, undefined, third.id])
  })
})

describe('an archived version', () => {
  test('has a row for as long as it works', async () => {
    const conversation = await world.sessions.create('one')
    const second = await faults.editAndArrive(conversation.id, 'two')

    await world.sessions.prompt(conversation.id, '[hold] unseen')
    expect(await rowsOf(conversation)).toEqual([second.id, conversation.id])
    world.model.release()
    await expect.poll(() => rowsOf(conversation)).toEqual([second.id])
  })

  test('that began to work while the plugin was away gets its row back', async () => {
    const conversation = await world.sessions.create('one')
    await faults.editAndArrive(conversation.id, 'two')
    await world.stop()
    await world.sessions.prompt(conversation.id, '[hold] unseen')
    await world.start()

    await expect.poll(() => rowsOf(conversation)).toContain(conversation.id)
  })

  test('that was prompted while it was being archived gets its row back', async () => {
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

test('tabs are told of each move, with a new revision, and a read does not wait for an edit', async () => {
  const conversation = await world.sessions.create('one')
  const told = []
  world.dsh.events.on('tabs', change => told.push(change))
  await faults.arm('verify', 'hold')
  const edited = faults.editAndArrive(conversation.id, 'two')
  await faults.reached('verify')
  const revisions = [(await read(conversation.id)).revision]
  await faults.release('verify')
  const second = await edited
  revisions.push((await read(conversation.id)).revision)
  await world.switchTo(conversation.id, second.id)
  revisions.push((await read(conversation.id)).revision)
  await world.call('setPreference', { key: 'stopActivity', value: false })

  expect(told).toEqual([{ conversation: conversation.id }, { conversation: conversation.id }, {}])
  expect(revisions).toSatisfy(([first, then, last]) => first < then && then < last)
})

test('two tabs that edit and switch at random never leave the conversation without a row, or with hidden work', async () => {
  const conversation = await world.sessions.create('one', 'two')
  const versions = [conversation.id]
  const move = fc.record({ edits: fc.boolean(), dice: fc.nat() })

  async function act({ edits, dice }) {
    const [from, to] = [versions.at(-1), versions[dice % versions.length]]
    if (edits) versions.push((await faults.editAndArrive(to, `[hold] ${dice}`)).id)
    else await world.switchTo(to, from)
  }

  for (const moves of await fc.sample(fc.tuple(move, move), { seed: 2, numRuns: 60, unbiased: true })) {
    await Promise.all(moves.map(act))
    await world.call('arrived', { sessionId: (await read(conversation.id)).head })
    const { rows } = await faults.stateOf(conversation)
    const { items } = await world.dsh.api('session.list')
    const running = items.filter(item => item.running && versions.includes(item.sessionId))

    expect(running.length).toBeLessThanOrEqual(1)
    expect(rows).toEqual(expect.arrayContaining(running.map(({ sessionId }) => sessionId)))
    expect(rows.length).toBeOneOf([1, 1 + running.length])
  }
  expect((await faults.stateOf(conversation)).versions.toSorted()).toEqual(versions.slice(1).toSorted())
})

test('an edit that keeps its original does not spare a version that was left earlier', async () => {
  const conversation = await world.sessions.create('one')
  const second = await faults.editAndArrive(conversation.id, '[hold] two')
  await world.switchTo(conversation.id, second.id)
  const third = await faults.editAndArrive(conversation.id, 'three', { archive: false })

  world.model.release()

  await expect.poll(() => rowsOf(conversation)).toEqual([third.id, conversation.id])
})
