// Both commands as a user runs them, from the profile of a real DSH.
import { randomBytes } from 'node:crypto'
import { globSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { zstdCompressSync } from 'node:zlib'
import { expect, onTestFinished, test } from 'vitest'
import { decompress, splitFrames } from '../../src/cli/repair/frames.ts'
import { useFaultyWorld } from '../fixtures/faults.ts'

const { world, faults } = useFaultyWorld()
const command = (...args) => world.dsh.plugin('exec', 'dsh-chat-edit', ...args)
const logOf = id => globSync(join(world.dsh.home, 'sessions', '*', id, 'session.jsonl.zstd'))[0]

test('check reads the profile’s own patch file', async () => {
  expect((await command('check', 'cordis.patch.yml')).stdout).toContain('archiveOriginal: true')
})

test('sessions that DSH refuses, whole or torn by a crash, load and go on after a repair', async () => {
  const { dsh, sessions } = world
  const [whole, torn] = [await sessions.create('one'), await sessions.create('one')]
  await faults.tell('append', { sessionId: whole.id, type: 'other/note' })
  await sessions.say(whole.id, 'two')
  // One batch of several zstd blocks, so that a cut leaves the unknown event and half of the next line.
  await faults.tell('append', { sessionId: torn.id, type: 'other/note' })
  await sessions.say(torn.id, randomBytes(200_000).toString('base64'))
  const events = await sessions.events(whole.id)
  await dsh.stop()
  tear(logOf(torn.id))

  await faults.restart()
  for (const { id } of [whole, torn]) await expect(sessions.history(id)).rejects.toThrow(/other\/note.*not marked/)
  await dsh.stop()

  expect((await command('repair', 'other/note', '--write')).stdout).toContain('2 repaired')

  await faults.restart()
  const marked = events.map(event => (event.type === 'other/note' ? { ...event, ignorable: true } : event))
  expect(await sessions.events(whole.id)).toEqual(marked)
  await sessions.say(whole.id, 'three')
  expect((await world.request('three')).prompts).toEqual(['one', 'two', 'three'])
  await sessions.say(torn.id, 'again')
  expect((await world.request('again')).prompts).toEqual(['one', 'again'])
})

test('a repair is refused while DSH streams, and works after DSH is killed', async () => {
  const { dsh, sessions } = world
  const { id } = await sessions.create('one')
  await faults.tell('append', { sessionId: id, type: 'other/note' })
  await sessions.prompt(id, 'two [hold]')
  await world.request('two [hold]')
  await faults.tell('flush', { sessionId: id })

  await expect(command('repair', 'other/note', '--write')).rejects.toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`DSH is running on ${dsh.home}`),
  })

  await dsh.stop('SIGKILL')
  expect((await command('repair', 'other/note', '--write')).stdout).toContain('1 repaired')
  await faults.restart()
  expect((await sessions.typed(id)).map(({ text }) => text)).toEqual(['one', 'two [hold]'])
})

test('a log that lost a batch is corrupt to both DSH and the command', async () => {
  const { id } = await world.sessions.create('one', 'two')
  await world.dsh.stop()
  const whole = readFileSync(logOf(id))
  writeFileSync(logOf(id), Buffer.concat(splitFrames(whole).toSpliced(2, 1)))
  onTestFinished(() => writeFileSync(logOf(id), whole))
  await faults.restart()

  await expect(world.sessions.history(id)).rejects.toThrow(/corrupt/)
  await expect(command('repair')).rejects.toMatchObject({
    code: 2,
    stderr: expect.stringMatching(`${id}.*corrupt.*seq gap`),
  })
})

/** Leaves the log as a crash would, in the middle of a batch that starts with the unknown event. */
function tear(path) {
  const frames = splitFrames(readFileSync(path))
  const at = frames.findIndex(frame => decompress(frame).includes('other/note'))
  const batch = zstdCompressSync(Buffer.concat(frames.slice(at).map(decompress)))
  const cut = batch.subarray(0, 120_000)
  expect(decompress(cut).toString()).toMatch(/other\/note.*\n.*[^\n]$/s)
  writeFileSync(path, Buffer.concat([...frames.slice(0, at), cut]))
}
