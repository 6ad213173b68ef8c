// The store's limits, and that nothing about it fails a tool or holds one up for long.
import { randomBytes } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { otherHost, useLab } from './use-lab.ts'

const DAY = 86_400_000
const noise = megabytes => randomBytes(megabytes * 1e6)

function age(lab, sessionId, days) {
  lab.sql('UPDATE marks SET startedAt = startedAt - ? WHERE sessionId = ?', days * DAY, sessionId)
}

it('lets a chat turn pass a slow scan, holds a command only until the deadline, and then shows a gap', async () => {
  const lab = useLab({ a: '0', b: '0' }, { faulty: true, limits: { deadlineMs: 200 } })
  const chat = lab.chat()
  await chat.open('none')
  await chat.settle()
  lab.fault({ calls: ['readdir'], do: 'stall' })
  const point = chat.say()
  await expect.poll(lab.struck).toHaveLength(1)
  expect(await chat.open('none')).toBeUndefined()

  const from = performance.now()
  const command = await chat.open('command')
  expect(performance.now() - from).toBeGreaterThan(190)
  lab.put({ a: 'unseen' })
  lab.fault()
  await expect.poll(() => lab.sql('SELECT * FROM seen')).toHaveLength(2)
  await chat.settle()
  lab.put({ b: 'seen' })
  command.end(false)

  await expect.poll(async () => (await chat.plan(point)).gaps).toEqual(['slow'])
  expect((await chat.plan(point)).files.filter(file => file.selected)).toEqual([])
})

it('gives up on a plan when the disk hangs', async () => {
  const lab = useLab({}, { faulty: true })
  lab.fault({ calls: ['readdir'], do: 'stall' })
  const point = lab.chat().say()
  await expect.poll(lab.struck).toHaveLength(1)

  expect((await lab.files.plan('a', point, 20)).gaps).toEqual(['failed'])
})

it('stops holding a command that is cancelled', async () => {
  const lab = useLab({}, { faulty: true, limits: { deadlineMs: 600_000 } })
  lab.fault({ calls: ['readdir'], do: 'stall' })
  const cancel = new AbortController()
  const opening = lab.chat().open('command', 'call', cancel.signal)
  await expect.poll(lab.struck).toHaveLength(1)

  cancel.abort()

  expect(await opening).toBeDefined()
})

it('does nothing at all when it is off', async () => {
  const lab = useLab({}, { config: { record: 'off' } })

  expect(await lab.chat().plan(lab.chat().say())).toMatchObject({ files: [], gaps: ['off'] })
  await Promise.all([lab.files.clear(), lab.files.revert('r')])
  expect([lab.isListening(), existsSync(lab.dataFolder), (await lab.files.status()).bytes]).toEqual([false, false, 0])
})

it.each([
  ['damaged', lab => writeFileSync(lab.database, 'not a database, '.repeat(100)), 'not a database'],
  ['newer', lab => lab.sql('PRAGMA user_version = 99'), 'a newer release'],
])('leaves a %s store as it is, says why, and lets tools run', async (_, spoil, reason) => {
  const lab = useLab()
  const chat = lab.chat()
  await chat.write({ first: '' })
  await lab.files.close()
  spoil(lab)
  const bytes = readFileSync(lab.database)
  lab.start()

  const point = chat.say()
  await chat.write({ a: '' })
  await chat.run({ b: '' })

  expect(await chat.plan(point)).toMatchObject({ files: [], gaps: ['failed'] })
  expect([(await lab.files.status()).problem, ...lab.problems]).toEqual(Array(2).fill(expect.stringContaining(reason)))
  expect(readFileSync(lab.database).equals(bytes)).toBe(true)
})

it('holds its cap through a kill and a full disk, sweeps what is left over, and lets the turn go on', async () => {
  const config = { maxMegabytes: 5 }
  const lab = useLab({}, { config, faulty: true })
  const chat = lab.chat()
  const point = chat.say()
  await chat.settle()
  const script = other =>
    other.chat('b').run(() => {
      other.put({ one: crypto.getRandomValues(new Uint8Array(60_000)), two: 'x' })
      other.fault({ calls: ['open'], path: '/two', do: 'kill' })
    })
  expect(await otherHost(lab, script, null, { config }).ended).toBe('killed')
  lab.fault()

  for (const name of ['a', 'b', 'c', 'd']) await chat.run({ [name]: noise(2) })
  expect(await chat.outline(point)).toEqual({
    a: 'added safe *',
    b: 'added safe *',
    c: 'added no-space',
    d: 'added no-space',
  })

  const alive = join(lab.dataFolder, 'files', 'running')
  readdirSync(alive).forEach(name => utimesSync(join(alive, name), 0, 0))
  await lab.restart()
  lab.fault({ calls: ['statfs'], gives: { bavail: 0, bsize: 4096 } })
  await lab.files.sweep()
  await chat.write({ small: 'x' })

  expect((await chat.outline(point)).small).toBe('added no-space')
  expect(await lab.files.status()).toMatchObject({ full: true, bytes: expect.toSatisfy(bytes => bytes < 5e6) })
  expect(readdirSync(alive)).toHaveLength(1)
})

it('keeps a conversation while any of its versions is in use, and an undo for a week', async () => {
  const lab = useLab({}, { config: { keepDays: 2 } })
  const points = {}
  for (const id of ['old', 'used', 'restored']) {
    points[id] = lab.chat(id).say()
    await lab.chat(id).write({ [id]: `first ${id}` })
    await lab.chat(id).write({ [id]: `second ${id}` })
  }
  const { undo } = await lab.chat('restored').restore(points.restored)
  lab.chat('used.2').say()
  await lab.chat('used.2').settle()
  Object.keys(points).forEach(id => age(lab, id, 3))
  const blobs = lab.sql('SELECT hash FROM blobs').length

  await lab.files.sweep()

  expect(await lab.chat('old').plan(points.old)).toMatchObject({ files: [], gaps: ['expired'] })
  expect(await lab.chat('used').outline(points.used)).toEqual({ used: 'added safe *' })
  expect(await lab.chat('restored').outline(undo)).toEqual({ restored: 'deleted safe *' })
  expect(lab.sql('SELECT hash FROM blobs')).toHaveLength(blobs - 1)
})

it('makes room by dropping the oldest conversation whole', async () => {
  const lab = useLab({}, { config: { maxMegabytes: 3 } })
  const points = {}
  for (const [id, days] of Object.entries({ older: 2, newer: 1 })) {
    points[id] = lab.chat(id).say()
    await lab.chat(id).write({ [id]: noise(1.3) })
    await lab.chat(id).write({ [id]: id })
    age(lab, id, days)
  }

  await lab.files.sweep()

  expect((await lab.chat('older').plan(points.older)).gaps).toEqual(['expired'])
  expect((await lab.chat('newer').plan(points.newer)).gaps).toEqual([])
  expect((await lab.files.status()).bytes).toBeLessThan(1.6e6)
})

it('gives the space back when it is cleared, also by another host, and records afresh', async () => {
  const lab = useLab({ a: 'first', big: noise(1) })
  const chat = lab.chat()
  const cleared = chat.say()
  await chat.run({ a: 'second' })
  await expect.poll(() => chat.run({}).then(() => lab.sql('SELECT * FROM seen WHERE stamp NOT NULL'))).toHaveLength(2)

  await otherHost(lab, other => other.files.clear()).ended
  expect((await lab.files.status()).bytes).toBeLessThan(100_000)
  expect(await chat.plan(cleared)).toMatchObject({ files: [], gaps: ['expired'] })

  const point = chat.say()
  await chat.run({ a: 'third' })
  await chat.restore(point)
  expect(lab.read('a')).toBe('second')
})

it('reads no unchanged file again after a restart, and sees a rewrite of the same size and time', async () => {
  const lab = useLab({ a: 'aaaa', b: 'bbbb' }, { faulty: true })
  utimesSync(lab.at('a'), 1000, 1000)
  const chat = lab.chat()
  await expect.poll(() => chat.run({}).then(() => lab.sql('SELECT * FROM seen WHERE stamp NOT NULL'))).toHaveLength(2)
  await lab.restart()
  lab.fault({ calls: ['open'], path: '/b' })

  const point = chat.say()
  await chat.run(() => (lab.put({ a: 'AAAA' }), utimesSync(lab.at('a'), 1000, 1000)))

  expect([await chat.outline(point), lab.struck()]).toEqual([{ a: 'changed safe *' }, []])
})
