// Whose change it is, and so whether a restore takes it back.
import { execSync } from 'node:child_process'
import { mkdirSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { POSIX } from './lab.ts'
import { otherHost, useLab } from './use-lab.ts'

it('keeps a file that the user made, and one that they edited between two edits of the agent', async () => {
  const lab = useLab({ a: 'first', b: 'first' })
  const chat = lab.chat()
  const point = chat.say()
  await chat.write({ a: 'agent', b: 'agent' })
  lab.put({ 'notes.md': 'mine', a: 'agent, mine' })
  await chat.run({ a: 'agent, mine, agent' })

  expect(await chat.outline(point)).toEqual({ a: 'changed conflict', b: 'changed safe *' })
  expect(await chat.restore(point)).toMatchObject({ ok: true, restored: ['b'], kept: ['a'] })
  expect(['a', 'b', 'notes.md'].map(path => lab.read(path))).toEqual(['agent, mine, agent', 'first', 'mine'])
})

it('goes back to a hand edit that came before the change of the agent', async () => {
  const lab = useLab({ a: 'first' })
  const chat = lab.chat()
  const point = chat.say()
  await chat.run({})
  lab.put({ a: 'mine!' })
  await chat.run({ a: 'agent' })

  await chat.restore(point)

  expect(lab.read('a')).toBe('mine!')
})

it("restores only its own conversation's files, and not while another one works there", async () => {
  const lab = useLab()
  const [one, two] = [lab.chat('a'), lab.chat('b')]
  const point = one.say()
  await one.write({ a: 'one' })
  two.say()
  await two.run({ 'sub/b': 'two' })

  lab.turns = [{ sessionId: 'b', folder: lab.at('sub') }]
  expect((await one.plan(point)).obstacle).toBe('working')
  expect(await one.restore(point)).toMatchObject({ ok: false, code: 'working' })
  lab.turns = [{ sessionId: 'a', folder: lab.root }]
  expect((await one.plan(point)).obstacle).toBeUndefined()
  expect(await one.restore(point)).toMatchObject({ ok: false, code: 'working' })
  lab.turns = [{ sessionId: 'b', folder: lab.dataFolder }]

  expect(await one.restore(point)).toMatchObject({ ok: true, restored: ['a'] })
  expect([lab.read('a'), lab.read('sub/b')]).toEqual([undefined, 'two'])
})

it.runIf(POSIX)('lists and undoes sed, mv, rm and mkdir outside git', async () => {
  const lab = useLab({ edited: 'one two\n', moved: 'm', 'gone/deep/file': 'g' })
  const before = lab.snapshot()
  const chat = lab.chat()
  const point = chat.say()
  await chat.run(() => execSync('sed -i.old s/one/1/ edited && rm edited.old && mv moved renamed', { cwd: lab.root }))
  await chat.run(() => execSync('rm -r gone && mkdir -p empty/inner && ln -s edited link', { cwd: lab.root }))

  const plan = await chat.plan(point)
  expect(await chat.outline(point)).toEqual({
    edited: 'changed safe *',
    'empty/inner': 'added safe *',
    'gone/deep/file': 'deleted safe *',
    link: 'added safe *',
    moved: 'deleted safe *',
    renamed: 'added safe *',
  })
  expect(plan.files.every(file => file.duringCommand)).toBe(true)
  await chat.restore(point)
  expect(lab.snapshot()).toEqual(before)
})

it('selects nothing that appeared while two conversations ran a command, and gives a file tool its own', async () => {
  const lab = useLab()
  const [one, two] = [lab.chat('a'), lab.chat('b')]
  const [first, second] = [one.say(), two.say()]
  await one.run(async () => {
    await two.run({ either: 'x' })
    await two.write({ theirs: 'x' })
    lab.put({ mine: 'x' })
  })

  expect(await one.outline(first)).toEqual({ either: 'added unclear', mine: 'added safe *' })
  expect(await two.outline(second)).toEqual({ either: 'added unclear', theirs: 'added safe *' })
})

it('does not select what a conversation in a sub-folder, or in another process, wrote during a command', async () => {
  const lab = useLab({ 'sub/keep': '' })
  const [outer, inner] = [lab.chat('a'), lab.chat('b', { folder: lab.at('sub') })]
  const point = outer.say()
  await outer.run(() => inner.write({ 'sub/x': 'theirs' }))
  await outer.run(() => otherHost(lab, other => other.chat('c').write({ y: 'theirs' })).ended)

  expect(await outer.outline(point)).toEqual({ 'sub/x': 'added unclear', y: 'added unclear' })
})

it('keeps the changes of a program and of the file tools that it calls in one chain', async () => {
  const lab = useLab({ a: '0' })
  const chat = lab.chat()
  const point = chat.say()
  await chat.run(async () => {
    lab.put({ a: '1', 'new/b': '1' })
    await chat.write({ a: '2', 'new/b': '2' })
    lab.put({ a: '3' })
  })

  expect(await chat.outline(point)).toEqual({ a: 'changed safe *', 'new/b': 'added safe *' })
  await chat.restore(point)
  expect(Object.keys(lab.snapshot())).toEqual(['a'])
})

it('lists what changed while a job ran under the turn that started it, unselected, and restores beside the job', async () => {
  const lab = useLab({ a: '0' })
  const chat = lab.chat()
  const first = chat.say()
  await chat.run({}, () => true)
  const second = chat.say()
  lab.put({ out: 'by the job, or by hand' })
  await chat.write({ a: '1' })

  expect(await chat.outline(second)).toEqual({ a: 'changed safe *' })
  const { undo } = await chat.restore(second)
  await chat.restore(undo)
  expect(await chat.outline(first)).toEqual({ a: 'changed safe *', out: 'added unclear' })
})

it('stops suspecting a job once it has ended', async () => {
  const lab = useLab()
  const chat = lab.chat()
  const point = chat.say()
  let [runs, noticed] = [true, false]
  await chat.run({}, () => runs || !(noticed = true))
  lab.put({ early: '' })
  runs = false
  await expect.poll(() => noticed).toBe(true)
  await chat.settle()
  lab.put({ late: '' })
  await chat.run({})

  expect(await chat.outline(point)).toEqual({ early: 'added unclear' })
})

it('does not select a file that a command moved in from where it cannot go back to', async () => {
  const lab = useLab({ '.gitignore': '.env', '.env': 'only copy', old: 'old', kept: '' })
  lab.put({ '../replacement': 'only copy as well' })
  writeFileSync(join(lab.scratch, 'download'), 'only copy too')
  await expect.poll(() => Date.now() - statSync(join(lab.scratch, 'download')).birthtimeMs).toBeGreaterThan(100)
  const chat = lab.chat()
  const point = chat.say()
  await chat.run(() => {
    lab.move('.env', 'env.bak')
    lab.move('../download', 'download')
    lab.move('../replacement', 'kept')
  })
  await chat.run(() => {
    lab.move('old', 'new')
    lab.put({ new: 'renamed and changed' })
  })

  expect(await chat.outline(point)).toEqual({
    '.env': 'deleted ignored',
    download: 'added unclear',
    'env.bak': 'added unclear',
    kept: POSIX ? 'changed unclear' : 'changed safe *',
    new: 'added safe *',
    old: 'deleted safe *',
  })
})

it('does not select a hand edit saved during a file tool that failed, or just after a command', async () => {
  const lab = useLab({ a: '0', b: '0' }, { faulty: true })
  const chat = lab.chat()
  const point = chat.say()
  const tool = await chat.open('tool')
  await tool.beforeWrite(lab.at('a'))
  lab.put({ a: 'mine' })
  tool.end(true)
  const command = await chat.open('command')
  lab.fault({ calls: ['readdir'], do: 'stall' })
  command.end(false)
  const endedAt = Date.now()
  await expect.poll(() => (lab.put({ b: 'mine' }), statSync(lab.at('b')).ctimeMs)).toBeGreaterThan(endedAt + 1)
  lab.fault()

  expect(await chat.outline(point)).toEqual({ a: 'changed unclear', b: 'changed unclear' })
})

it('follows a session into another folder, and reports a write outside its workspace without undoing it', async () => {
  const lab = useLab({ 'sub/a': '0' })
  const elsewhere = join(lab.scratch, 'elsewhere')
  mkdirSync(elsewhere)
  const chat = lab.chat()
  const point = chat.say()
  await chat.write({ 'sub/a': '1', '../outside': 'x', '.git/config': 'x' })
  await lab.chat('a', { folder: lab.at('sub') }).run({ 'sub/a': '2' })
  await lab.chat('a', { folder: elsewhere }).run({ '../elsewhere/b': 'x' })

  const scratch = lab.scratch.replaceAll('\\', '/')
  expect(await chat.outline(point)).toEqual({
    '.git/config': 'added outside',
    'sub/a': 'changed safe *',
    [`${scratch}/elsewhere/b`]: 'added safe *',
    [`${scratch}/outside`]: 'added outside',
  })
  await chat.restore(point)
  expect(['sub/a', '../elsewhere/b', '../outside'].map(path => lab.read(path))).toEqual(['0', undefined, 'x'])
})

it("does not blame a command for the write of another conversation's file tool that could not wait", async () => {
  const lab = useLab({ a: '0' }, { faulty: true, limits: { deadlineMs: 300 } })
  const [one, two] = [lab.chat('a'), lab.chat('b')]
  const point = one.say()
  await one.settle()
  const command = await one.open('command')
  lab.fault({ calls: ['lstat'], do: 'stall' })
  const tool = await two.open('tool')
  await tool.beforeWrite(lab.at('a'))
  lab.put({ a: 'theirs' })
  tool.end(false)
  lab.fault()
  command.end(false)

  expect(await one.outline(point)).toEqual({})
})

it.each([
  ['that was there before', { a: 'first' }, { a: 'deleted conflict' }],
  ['that the agent made', {}, {}],
])('keeps a hand edit to a file %s, wherever commands then move it', async (_, contents, ofOldName) => {
  const lab = useLab({ ...contents, old: 'old' })
  const chat = lab.chat()
  const point = chat.say()
  await chat.write({ a: 'agent' })
  lab.put({ a: 'agent, mine' })
  await chat.run(() => (lab.move('a', 'b'), lab.put({ b: 'agent, mine, agent' })))
  await chat.run(() => lab.move('b', 'old'))
  await chat.run({ other: 'agent' })

  expect(await chat.outline(point)).toEqual({ ...ofOldName, old: 'changed last-copy', other: 'added safe *' })
})

it('keeps a renamed file whose old name is taken, and the copy of a hand edit whose original is deleted', async () => {
  const lab = useLab({ notes: 'my notes' })
  const chat = lab.chat()
  const point = chat.say()
  await chat.run(() => lab.move('notes', 'renamed'))
  await chat.write({ draft: 'agent' })
  lab.put({ notes: 'my new notes', draft: 'my draft' })
  await chat.write({ final: 'my draft' })
  await chat.run({ draft: null })

  expect(await chat.outline(point)).toEqual({
    final: 'added last-copy',
    notes: 'changed conflict',
    renamed: 'added last-copy',
  })
})

it("does not take the work of another conversation's job for that of a command, but an own job is no rival", async () => {
  const lab = useLab()
  const chat = lab.chat('a.2')
  await lab.chat('a').run({}, () => true)
  const point = chat.say()
  await chat.run({ ours: '' })
  await lab.chat('b').run({}, () => true)
  await chat.run({ theirs: 'by the job' })

  expect(await chat.outline(point)).toEqual({ ours: 'added safe *', theirs: 'added unclear' })
})

it('does not select a hand edit saved while the folder was being read before a command', async () => {
  const lab = useLab({ a: '0', 'sub/b': '0' }, { faulty: true })
  const chat = lab.chat()
  const point = chat.say()
  await expect.poll(() => chat.run({}).then(() => lab.sql('SELECT * FROM seen WHERE stamp NOT NULL'))).toHaveLength(2)
  await chat.plan(point)
  lab.fault({ calls: ['readdir'], path: '/sub', do: 'stall' })
  const opening = chat.open('command')
  await expect.poll(lab.struck).toHaveLength(1)
  lab.put({ a: 'mine' })
  await expect.poll(() => Date.now() - statSync(lab.at('a')).ctimeMs).toBeGreaterThan(100)
  lab.fault()
  const command = await opening
  command.end(false)
  await chat.settle()

  expect(await chat.outline(point)).toEqual({ a: 'changed unclear' })
})

it('does not list a file outside the workspace that has been removed again', async () => {
  const lab = useLab()
  const chat = lab.chat()
  const point = chat.say()
  await chat.write({ '../script': 'x' })
  await chat.run({ '../script': null })

  expect(await chat.outline(point)).toEqual({})
})
