import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { expect, test } from 'vitest'
import { isAnyAlive } from '../../../src/host/store/sign-of-life.ts'
import { useFakeWorld } from '../../fakes/plugin.ts'

const { world, faults } = useFakeWorld()

const file = () => join(world.host.dataFolder(), 'conversations.sqlite')
const listed = async () => (await world.call('listArchived', {})).value

function markAsNewer() {
  const sqlite = new DatabaseSync(file())
  sqlite.exec('PRAGMA user_version = 1000')
  sqlite.close()
}

test.for([
  [
    'that is no database',
    () => writeFileSync(file(), 'not a database, and long enough to be told from one'),
    'not a database',
  ],
  ['that is cut short', () => writeFileSync(file(), readFileSync(file()).subarray(0, 10_000)), 'malformed'],
  ['with a damaged page', () => writeFileSync(file(), readFileSync(file()).fill(7, 4096, 8192)), /damaged|malformed/],
  ['of a newer release', markAsNewer, 'a newer release'],
])('a store %s is explained and left as it is, and strands no original', async ([, damage, reason]) => {
  const conversation = await world.sessions.create('one')
  const version = await faults.editAndArrive(conversation.id, 'two')
  await world.stop()
  const whole = readFileSync(file())
  damage()
  const damaged = readFileSync(file())
  await world.start()

  const refusal = await world.edit(version.id, 0, 'three')
  expect(refusal).toMatchObject({ code: 'editing-off', detail: expect.stringContaining(file()) })
  expect(refusal.detail).toMatch(reason)
  expect(await world.call('setPreference', { key: 'stopActivity', value: false })).toMatchObject({ code: 'storage' })
  expect(await listed()).toMatchObject([{ sessionId: conversation.id, isOurs: true }])
  await world.call('restore', { sessionIds: [conversation.id] })
  expect((await faults.stateOf(conversation)).rows).toContain(conversation.id)
  expect(isAnyAlive(world.host.dataFolder())).toBe(true)
  await world.stop()
  expect(readFileSync(file()).equals(damaged)).toBe(true)

  writeFileSync(file(), whole)
  await world.start()
  expect((await faults.stateOf(conversation)).versions).toEqual([version.id])
})

test('with the store deleted, an original is still listed and can be restored', async () => {
  const conversation = await world.sessions.create('one')
  await faults.editAndArrive(conversation.id, 'two')
  await world.stop()
  rmSync(world.host.dataFolder(), { recursive: true })
  await world.start()

  expect(await listed()).toMatchObject([{ sessionId: conversation.id, isOurs: false }])
  await world.call('restore', { sessionIds: [conversation.id] })
  expect((await faults.stateOf(conversation)).rows).toHaveLength(2)
})

test('the sign of life lasts as long as the plugin runs', async () => {
  expect(isAnyAlive(world.host.dataFolder())).toBe(true)
  await world.stop()
  expect(isAnyAlive(world.host.dataFolder())).toBe(false)
})

test('a store that breaks under the running plugin throws nothing at DSH', async () => {
  const conversation = await world.sessions.create('one')
  await faults.editAndArrive(conversation.id, 'two')
  const sqlite = new DatabaseSync(file())
  sqlite.exec('DROP TABLE steps; DROP TABLE versions')
  sqlite.close()

  for (const event of ['wake', 'idle', 'archive'])
    expect(() => world.dsh.events.emit(event, conversation.id)).not.toThrow()
  expect(await world.call('arrived', { sessionId: conversation.id })).toMatchObject({ code: 'storage' })
})
