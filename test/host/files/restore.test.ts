// Writing: all or nothing, only what was shown, and always with a way back.
import { chmodSync, readdirSync } from 'node:fs'
import { expect, it } from 'vitest'
import { outline, POSIX, snapshot } from './lab.ts'
import { otherHost, useLab } from './use-lab.ts'

/** A plan of two writes and a deletion. */
async function threeChanges(options) {
  const lab = useLab({ one: 'first', two: 'first' }, { faulty: true, ...options })
  const chat = lab.chat()
  const [start, point] = [lab.snapshot(), chat.say()]
  await chat.write({ one: 'agent', two: 'agent', made: 'agent' })
  return { lab, chat, point, start, changed: lab.snapshot() }
}

const restoreThere = (lab, point) => lab.chat().restore(point, 'one')

it('reports progress, and can be undone after a restart', async () => {
  const { lab, chat, point, start, changed } = await threeChanges()

  await lab.restart()

  lab.fault({ calls: ['rename'], nth: 2, do: 'stall' })
  const restoring = lab.files.restore({ restoreId: 'r', sessionId: 'a', point })
  await expect.poll(() => lab.files.progress('a.2')).toEqual({ done: 1, total: 3 })
  lab.fault()
  await restoring
  expect([lab.snapshot(), lab.files.progress('a')]).toEqual([start, undefined])

  await lab.restart()
  expect(await lab.files.restores('a.2')).toMatchObject([{ id: 'r', state: 'done', paths: ['made', 'one', 'two'] }])
  await chat.restore({ kind: 'undo', restoreId: 'r' })
  expect(lab.snapshot()).toEqual(changed)
  expect(await lab.files.restores('a')).toMatchObject([{ undoes: 'r' }, { id: 'r', paths: [] }])
})

it('overwrites a conflict only if it is ticked, and goes on offering it back until an undo has done so', async () => {
  const { lab, chat, point } = await threeChanges()
  lab.put({ one: 'mine' })

  const { undo, restoreId } = await chat.restore(point, 'one')
  expect(lab.read('one')).toBe('first')
  lab.put({ one: 'mine, newer' })
  expect(await chat.restore(undo)).toMatchObject({ restored: ['made', 'two'], kept: ['one'] })
  expect(await lab.files.restores('a')).toContainEqual(expect.objectContaining({ id: restoreId, paths: ['one'] }))

  const forced = await chat.restore(undo, 'one')
  expect(lab.read('one')).toBe('mine')
  await chat.restore(forced.undo)
  expect(lab.read('one')).toBe('mine, newer')
})

it('comes back with the new plan if a ticked file has changed, or is not in the journal', async () => {
  const { lab, chat, point } = await threeChanges()
  const { files: picks } = await chat.plan(point)
  const attempt = picks => lab.files.restore({ restoreId: 'r', sessionId: 'a', point, picks })
  expect(await attempt([...picks, { path: '../other', token: picks[0].token }])).toMatchObject({ code: 'changed' })
  lab.put({ two: 'mine' })
  const before = lab.snapshot()

  const { code, plan } = await attempt(picks)

  expect([code, outline(plan).two, lab.snapshot()]).toEqual(['changed', 'changed conflict', before])
})

it('rolls back when the second write fails, and names the file', async () => {
  const { lab, chat, point, changed } = await threeChanges()
  lab.fault({ calls: ['rename'], path: '/two', code: 'EIO' })

  expect(await chat.restore(point)).toMatchObject({ code: 'failed', reason: 'two: EIO: simulated', stranded: [] })
  expect(lab.snapshot()).toEqual(changed)
  expect(await chat.outline(point)).toEqual({ made: 'added safe *', one: 'changed safe *', two: 'changed safe *' })
})

it('names the files that a failed roll-back left, and can still undo them', async () => {
  const { lab, chat, point, changed } = await threeChanges()
  lab.fault({ calls: ['rename'], nth: 2, until: 99, code: 'EIO' })

  const { stranded, undo } = await chat.restore(point)
  expect([stranded, lab.read('one'), readdirSync(lab.root).length]).toEqual([['one'], 'first', 3])

  lab.fault()
  await chat.restore(undo)
  expect(lab.snapshot()).toEqual(changed)
})

it('keeps what is saved to a file in the middle of a restore, and rolls the rest back', async () => {
  const { lab, chat, point } = await threeChanges()
  lab.fault({ calls: ['fchmod'], nth: 2, write: [lab.at('two'), 'mine'] })

  expect(await chat.restore(point)).toMatchObject({ reason: 'two: it was changed meanwhile', stranded: [] })
  expect(['one', 'two', 'made'].map(path => lab.read(path))).toEqual(['agent', 'mine', 'agent'])
})

it('rolls back at once when its thread dies between two writes', async () => {
  const { lab, chat, point, changed } = await threeChanges()
  lab.fault({ calls: ['rename'], nth: 2, do: 'exit' })

  expect(await chat.restore(point)).toMatchObject({ code: 'failed', stranded: [] })
  expect(lab.snapshot()).toEqual(changed)
})

it('waits for a file that is locked for a moment', async () => {
  const { lab, chat, point, start } = await threeChanges()
  lab.fault({ calls: ['rename'], until: 2, code: 'EBUSY' })

  expect([(await chat.restore(point)).ok, lab.snapshot()]).toEqual([true, start])
})

it('reverts a restore without a trace, as often as it is asked, and one that never ran', async () => {
  const { lab, chat, point, changed } = await threeChanges()
  const { restoreId } = await chat.restore(point)

  for (const id of [restoreId, restoreId, 'never-ran']) expect(await lab.files.revert(id)).toEqual([])

  expect([lab.snapshot(), await lab.files.restores('a')]).toEqual([changed, []])
  expect((await chat.plan(point)).files.every(file => file.selected)).toBe(true)
})

it('rolls back a restore that a kill cut short, when DSH starts again', async () => {
  const { lab, point, changed } = await threeChanges()
  await lab.files.close()
  lab.fault({ calls: ['rename'], nth: 2, do: 'kill' })
  expect(await otherHost(lab, restoreThere, point).ended).toBe('killed')
  expect([lab.read('one'), lab.read('two'), readdirSync(lab.root).length]).toEqual(['first', 'agent', 4])

  lab.fault()
  lab.start()

  await expect.poll(() => readdirSync(lab.root).length === 3 && lab.read('one')).toBe('agent')
  expect(await lab.files.restores('a')).toMatchObject([{ state: 'interrupted', paths: [] }])
  expect(lab.snapshot()).toEqual(changed)
})

it('keeps both texts when a file that a killed restore overwrote is edited before the recovery', async () => {
  const { lab, chat, point } = await threeChanges()
  lab.put({ one: 'mine, before' })
  lab.fault({ calls: ['unlink'], path: '/made', do: 'kill' })
  await otherHost(lab, restoreThere, point).ended
  lab.fault()
  lab.put({ one: 'mine, after' })

  const [{ id, ...past }] = await lab.files.restores('a')
  expect([past, lab.read('one'), lab.read('two')]).toMatchObject([
    { state: 'interrupted', paths: ['one'] },
    'mine, after',
    'agent',
  ])
  await chat.restore({ kind: 'undo', restoreId: id }, 'one')
  expect(lab.read('one')).toBe('mine, before')
})

it('waits for a restore in another host, and goes on by itself once that host is killed', async () => {
  const { lab, chat, point, start } = await threeChanges({ faulty: false })
  lab.fault({ calls: ['rename'], nth: 2, do: 'stall' })
  const other = otherHost(lab, restoreThere, point)
  await expect.poll(lab.struck).toHaveLength(1)

  expect(await chat.restore(point, 'two')).toMatchObject({ ok: false, code: 'working' })
  await expect(lab.files.clear()).rejects.toThrow('being restored')
  expect(lab.read('one')).toBe('first')
  await other.kill()

  expect([(await chat.restore(point)).ok, lab.snapshot()]).toEqual([true, start])
})

it('touches no .git when it is killed in a scan, and can still restore inside a nested repository', async () => {
  const lab = useLab({ 'sub/x': 'first', 'sub/y': '' })
  lab.git('init', 'sub')
  const repository = snapshot(lab.at('sub/.git'))
  const chat = lab.chat()
  const point = chat.say()
  await chat.run({ 'sub/x': 'agent' })
  const script = other => other.chat().run(() => other.fault({ calls: ['lstat'], path: '/sub/y', do: 'kill' }))
  expect(await otherHost(lab, script).ended).toBe('killed')

  expect((await chat.plan(point)).gaps).toEqual(['cut-short'])
  await chat.restore(point)
  expect([lab.read('sub/x'), snapshot(lab.at('sub/.git'))]).toEqual(['first', repository])
})

it.runIf(POSIX)('gives modes back, and never makes a private file readable on the way', async () => {
  const lab = useLab({ 'keys/key': 'secret', script: '#!/bin/sh', 'fixed/file': '' }, { faulty: true })
  const modes = { 'keys/key': 0o600, keys: 0o700, script: 0o755, fixed: 0o555 }
  Object.entries(modes).forEach(([path, mode]) => chmodSync(lab.at(path), mode))
  const before = lab.snapshot()
  const chat = lab.chat()
  const point = chat.say()
  await chat.run(() => (chmodSync(lab.at('fixed'), 0o755), lab.put({ keys: null, script: null, fixed: null })))
  lab.fault({ calls: ['open'], path: '.tmp' })

  await chat.restore(point)

  expect(lab.snapshot()).toEqual(before)
  expect(lab.struck().map(({ args }) => args.slice(1))).toEqual(Array.from({ length: 3 }, () => ['wx', 0o600]))
  chmodSync(lab.at('fixed'), 0o755)
})

it.each([false, true])(
  'undoes a change of case in a file and a folder, where names ignore case: %s',
  async ignoring => {
    const lab = useLab({ 'Hello.txt': 'hello', 'Dir/x': 'x' }, { faulty: true })
    if (ignoring) lab.fault({ calls: [], do: 'ignore-case' })
    const before = lab.snapshot()
    const chat = lab.chat()
    const point = chat.say()
    await chat.run(() => (lab.move('Hello.txt', 'hello.txt'), lab.move('Dir', 'dir')))
    const renamed = lab.snapshot()

    const { undo } = await chat.restore(point)
    expect(lab.snapshot()).toEqual(before)
    await chat.restore(undo)
    expect(lab.snapshot()).toEqual(renamed)
  },
)

it("does not overwrite the user's file whose name differs only in case from one that comes back", async () => {
  const lab = useLab({ 'Hello.txt': 'hello' }, { faulty: true })
  lab.fault({ calls: [], do: 'ignore-case' })
  const chat = lab.chat()
  const point = chat.say()
  await chat.run({ 'Hello.txt': null })
  lab.put({ 'hello.txt': 'mine' })

  expect(await chat.restore(point)).toMatchObject({ ok: false, stranded: [] })
  expect([readdirSync(lab.root), lab.read('hello.txt')]).toEqual([['hello.txt'], 'mine'])
})

it("swaps files and folders back, and keeps a folder of the agent's that holds a file of the user's", async () => {
  const lab = useLab({ file: 'was a file', 'folder/x': 'was a folder', other: 'was a file' })
  const chat = lab.chat()
  const point = chat.say()
  await chat.run({ file: null, 'file/a': '', folder: null, other: null, 'other/a': '', 'new/a': '' })
  await chat.run({ folder: 'now a file' })
  lab.put({ 'new/mine': '', 'other/mine': '' })

  expect(await chat.restore(point)).toMatchObject({ ok: true, kept: ['other'] })
  expect(Object.keys(lab.snapshot())).toEqual(['file', 'folder', 'folder/x', 'new', 'new/mine', 'other', 'other/mine'])
})

it('leaves the files of a killed restore alone if git has moved on since, and offers them to an undo', async () => {
  const lab = useLab({ one: 'first', two: 'first' }, { faulty: true })
  lab.commit('First')
  const chat = lab.chat()
  const point = chat.say()
  await chat.write({ one: 'agent', two: 'agent' })
  lab.fault({ calls: ['rename'], nth: 2, do: 'exit', next: [{ calls: [], do: 'not-start' }] })
  await expect(chat.restore(point)).rejects.toThrow()
  lab.fault()
  lab.git('checkout', '--force', '-b', 'release')

  await lab.restart()

  const [{ id, ...past }] = await lab.files.restores('a')
  expect([past, lab.git('status', '--short')]).toMatchObject([{ state: 'interrupted', paths: ['one', 'two'] }, ''])
  await chat.restore({ kind: 'undo', restoreId: id }, 'one', 'two')
  expect([lab.read('one'), lab.read('two')]).toEqual(['agent', 'agent'])
})

it('is not held up for good by a call whose end could not be stored', async () => {
  const { lab, chat, point, start } = await threeChanges()
  const command = await chat.open('command')
  lab.sql(`CREATE TRIGGER full BEFORE UPDATE ON marks BEGIN SELECT raise(ABORT, 'disk is full'); END`)
  command.end(false)
  await chat.settle()
  await chat.plan(point)
  lab.sql('DROP TRIGGER full')

  expect((await chat.plan(point)).gaps).toEqual(['failed'])
  expect([(await chat.restore(point)).ok, lab.snapshot()]).toEqual([true, start])
})
