import { afterEach, expect, test, vi } from 'vitest'
import { useFakeWorld } from '../../fakes/plugin.ts'

const { world, faults } = useFakeWorld()

const rename = (sessionId, title) => world.dsh.api('session.rename', { sessionId, title })

async function titleAfterSwitch(from, sessionId) {
  await world.switchTo(sessionId, from)
  return (await world.sessions.history(sessionId)).projections.values.title
}

async function threeVersions() {
  const conversation = await world.sessions.create('one')
  await rename(conversation.id, 'Plans')
  const second = await faults.editAndArrive(conversation.id, 'two')
  const third = await faults.editAndArrive(second.id, 'three')
  return { conversation, first: conversation.id, second: second.id, third: third.id }
}

afterEach(() => void vi.useRealTimers())

test('the conversation keeps the last name that it was given, through any version', async () => {
  const { first, second, third } = await threeVersions()

  await rename(third, 'Oops')
  expect(await titleAfterSwitch(third, second)).toBe('Oops')
  await rename(second, 'Plans')

  expect([await titleAfterSwitch(second, first), await titleAfterSwitch(first, third)]).toEqual(['Plans', 'Plans'])
})

test('of two rows the newer name wins, and none is carried from or to a version that keeps its row', async () => {
  vi.useFakeTimers({ toFake: ['Date'] })
  const { id: first } = await world.sessions.create('one')
  const second = (await world.edit(first, 0, 'two')).value.sessionId
  await rename(first, 'Older')
  vi.setSystemTime(Date.now() + 1)
  await rename(second, 'Newer')

  await world.call('setPreference', { key: 'archiveOriginal', value: false })
  expect(await titleAfterSwitch(second, first)).toBe('Older')
  await world.call('setPreference', { key: 'archiveOriginal' })
  expect(await titleAfterSwitch(first, second)).toBe('Newer')
  expect(await titleAfterSwitch(second, first)).toBe('Newer')
  await world.call('restore', { sessionIds: [second] })
  await rename(first, 'Newest')
  expect(await titleAfterSwitch(first, second)).toBe('Newer')
})

test('versions are counted in the order in which they were made, whatever the clock says', async () => {
  const { id } = await world.sessions.create('one')
  const second = await faults.editAndArrive(id, 'two')
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() - 3_600_000 })

  const third = await faults.editAndArrive(second.id, 'three')

  expect((await world.service.versions(third.id)).value.at(-1)).toMatchObject({ excerpt: 'three', number: 3, of: 3 })
})

test('a switch tells when it turns plan mode off or widens the permissions', async () => {
  const { first, third } = await threeVersions()
  for (const line of ['/plan', '/permission read-only']) await world.sessions.command(third, line)

  expect(await world.switchTo(first, third)).toMatchObject({ planModeOff: true, widerPermissions: true })
  expect(await world.switchTo(third, first)).toMatchObject({ planModeOff: false, widerPermissions: false })
})

test('a switch away from a log that DSH cannot read leaves one row, and one to it is refused', async () => {
  const { conversation, second, third } = await threeVersions()
  world.dsh.session(third).isUnreadable = true

  await world.switchTo(second, third)
  expect((await faults.stateOf(conversation)).rows).toEqual([second])

  expect(await world.call('switch', { sessionId: third, from: second })).toMatchObject({ code: 'session-unreadable' })
  expect((await faults.stateOf(conversation)).rows).toEqual([second])
})

test('a switch to a version that was deleted is refused, and the head stays', async () => {
  const { first, third } = await threeVersions()
  world.dsh.sessions.delete(first)

  expect(await world.call('switch', { sessionId: first, from: third })).toMatchObject({ code: 'session-not-found' })
  expect((await world.call('conversation', { sessionId: third })).value.head).toBe(third)
})

test('a name that was given to a version while it finished its work is kept when that loses its row', async () => {
  const conversation = await world.sessions.create('one')
  const second = await faults.editAndArrive(conversation.id, '[hold] two')
  await world.switchTo(conversation.id, second.id)
  await rename(second.id, 'My name')

  world.model.release()

  await expect.poll(async () => (await faults.stateOf(conversation)).rows).toEqual([conversation.id])
  expect((await world.sessions.history(conversation.id)).projections.values.title).toBe('My name')
})

test("an edit of an archived version gets the conversation's name, not the one that that version had", async () => {
  const { first, third } = await threeVersions()
  await rename(third, 'New')

  const { id } = await faults.editAndArrive(first, 'four')

  expect((await world.sessions.history(id)).projections.values.title).toBe('New')
})
