// What has no copy is reported and left alone.
import { execFileSync } from 'node:child_process'
import { linkSync, readdirSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { inflateRawSync } from 'node:zlib'
import { afterEach, expect, it, vi } from 'vitest'
import { POSIX } from './lab.ts'
import { newScratch, useLab } from './use-lab.ts'

afterEach(() => vi.unstubAllEnvs())

const stored = lab => lab.sql('SELECT data FROM blobs').map(({ data }) => inflateRawSync(data).toString())

it("saves a script's output before removing it, and leaves older output and a file that is too large", async () => {
  const lab = useLab({ 'out/old.jsonl': 'old' }, { limits: { fileBytes: 100 } })
  const chat = lab.chat()
  const point = chat.say()
  await chat.run({ 'out/new.jsonl': 'new', 'out/big': 'x'.repeat(101) })
  expect(await chat.outline(point)).toEqual({ 'out/big': 'added large', 'out/new.jsonl': 'added safe *' })

  const { kept, undo } = await chat.restore(point)
  expect([kept, readdirSync(lab.at('out')).sort()]).toEqual([['out/big'], ['big', 'old.jsonl']])

  await chat.restore(undo)
  expect(lab.read('out/new.jsonl')).toBe('new')
})

it.each([
  ['cannot be read', lab => lab.fault({ calls: ['open'], path: '.gitignore', code: 'EIO' })],
  ['is emptied', lab => lab.put({ '.gitignore': '' })],
])('deletes no ignored file when .gitignore %s', async (_, spoil) => {
  const lab = useLab({ '.gitignore': 'secret.txt\nlocal/', 'secret.txt': 's', 'local/db': 'd' }, { faulty: true })
  const chat = lab.chat()
  const point = chat.say()
  await chat.run(() => (lab.put({ '.gitignore': 'secret.txt\nlocal/\n' }), spoil(lab)))
  lab.fault()
  await chat.run({})

  expect(Object.keys(await chat.outline(point))).toEqual(['.gitignore'])
  await chat.restore(point, '.gitignore')
  expect([lab.read('secret.txt'), lab.read('local/db')]).toEqual(['s', 'd'])
})

it('takes no file for new because its folder could not be listed before', async () => {
  const lab = useLab({ 'docs/old': 'old' }, { faulty: true })
  const chat = lab.chat()
  const point = chat.say()
  await chat.run({})
  lab.fault({ calls: ['readdir'], path: '/docs', code: 'EACCES' })
  await chat.run(() => lab.fault())

  expect(await chat.outline(point)).toEqual({ docs: 'changed unreadable' })
})

it('offers nothing from a scan that failed, and says that changes are missing', async () => {
  const lab = useLab({ old: 'old' }, { faulty: true })
  const chat = lab.chat()
  lab.fault({ calls: ['readdir'], path: '/project', code: 'EIO' })
  const point = chat.say()
  await chat.run(() => (lab.fault(), lab.put({ made: '' })))
  await chat.run({ later: '' })

  expect(await chat.plan(point)).toMatchObject({ files: [{ path: 'later' }], gaps: ['failed'] })
})

it('restores an ignored .env that a file tool changed, from a store that only its owner can read', async () => {
  const lab = useLab({ '.gitignore': '.env*', '.env': 'KEY=1', '.env.other': 'KEY=3' })
  const chat = lab.chat()
  const point = chat.say()
  await chat.write({ '.env': 'KEY=2' })
  await chat.run({ '.env.other': 'KEY=4' })
  expect(await chat.outline(point)).toEqual({ '.env': 'changed safe *', '.env.other': 'changed ignored' })

  await chat.restore(point)

  expect([lab.read('.env'), stored(lab).sort()]).toEqual(['KEY=1', ['.env*', 'KEY=1', 'KEY=2']])
  const folder = dirname(lab.database)
  const paths = ['', ...readdirSync(folder)].map(name => join(folder, name))
  if (POSIX) expect(paths.filter(path => statSync(path).mode & 0o077)).toEqual([])
})

it('makes no copy of a file on the never-copy list, and shows none of it', async () => {
  const lab = useLab({ '.env': 'KEY=1', 'keys/a': 'KEY=3' }, { config: { neverCopy: ['.env', 'keys/'] } })
  const chat = lab.chat()
  const point = chat.say()
  await chat.write({ '.env': 'KEY=2' })
  await chat.run({ 'keys/a': 'KEY=4' })

  expect(await chat.outline(point)).toEqual({ '.env': 'changed never-copy', 'keys/a': 'changed never-copy' })
  expect(await lab.files.diff('a', point, '.env')).toMatchObject({ hunks: [], omitted: 'no-copy' })
  expect(await chat.restore(point, '.env')).toMatchObject({ ok: false, code: 'changed' })
  expect(stored(lab)).toEqual([])
})

it.each([
  ['missing', 'DELETE FROM blobs'],
  ['damaged', `UPDATE blobs SET data = x'0300'`],
])('leaves a file alone whose copy is %s, and says why', async (_, damage) => {
  const lab = useLab({ a: 'first' })
  const chat = lab.chat()
  const point = chat.say()
  await chat.write({ a: 'agent' })
  lab.sql(damage)

  await chat.restore(point)

  expect([lab.read('a'), await chat.outline(point)]).toEqual(['agent', { a: 'changed copy-lost' }])
})

it.runIf(POSIX)('never writes through a linked folder, splits a hard link or opens a pipe', async () => {
  const lab = useLab({ 'dir/x': '0', shared: '0' })
  const chat = lab.chat()
  const point = chat.say()
  await chat.run(() => {
    lab.put({ 'dir/x': '1', 'dir/made': '1', shared: '1' })
    execFileSync('mkfifo', [lab.at('pipe')])
  })
  lab.move('dir', '../moved')
  symlinkSync('../moved', lab.at('dir'))
  linkSync(lab.at('shared'), lab.at('../twin'))

  expect(await chat.outline(point)).toEqual({
    'dir/made': 'added parent',
    'dir/x': 'changed parent',
    pipe: 'added special',
    shared: 'changed hard-link',
  })
})

it.runIf(process.platform === 'linux')('keeps a folder that holds a name which is not UTF-8', async () => {
  const lab = useLab()
  const chat = lab.chat()
  const point = chat.say()
  await chat.run(() => {
    lab.put({ 'new/plain': '' })
    writeFileSync(Buffer.concat([Buffer.from(lab.at('new/')), Buffer.from([0xff])]), '')
  })

  expect(await chat.restore(point)).toMatchObject({ restored: ['new/plain'], kept: ['new/\uFFFD'] })
  expect(readdirSync(lab.at('new'))).toHaveLength(1)
})

it('never makes a workspace again that is gone', async () => {
  const lab = useLab({ a: '0' })
  const chat = lab.chat()
  const point = chat.say()
  await chat.write({ a: '1' })
  lab.put({ '.': null })

  expect(await chat.restore(point)).toMatchObject({ restored: [], kept: ['a'] })
  expect(lab.read('.')).toBeUndefined()
})

it('records only the file tools in a home folder, and never what DSH keeps', async () => {
  const scratch = newScratch()
  for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, scratch)
  const lab = useLab({ 'photos/a': 'photo' }, { scratch, root: scratch })
  const chat = lab.chat()
  const point = chat.say()
  await chat.write({ notes: 'note', 'dsh/settings': 'x' })
  await chat.run({ 'photos/b': 'photo' })

  expect(await chat.outline(point)).toEqual({ notes: 'added safe *', 'dsh/settings': 'added outside' })
  expect((await chat.plan(point)).gaps).toEqual(['broad-folder'])
  expect([(await lab.files.status()).limited, stored(lab)]).toMatchObject([[{ limit: 'broad-folder' }], ['note']])
})

it("does not scan DSH's home inside a project", async () => {
  const scratch = newScratch()
  const lab = useLab({ '.dsh/log': 'log' }, { scratch, dshHome: join(scratch, 'project', '.dsh') })
  const chat = lab.chat()
  const point = chat.say()
  await chat.run({ '.dsh/log': 'longer', a: 'a' })

  expect([await chat.outline(point), stored(lab)]).toEqual([{ a: 'added safe *' }, ['a']])
})

it.each([
  ['large-folder', { limits: { folderPaths: 2 } }],
  ['large-folder', { limits: { folderBytes: 2 } }],
  ['file-tools', { config: { record: 'file-tools' } }],
])('copies nothing ahead, and records the file tools, with the gap %s for %j', async (gap, options) => {
  const lab = useLab({ a: 'a', b: 'b', c: 'c' }, options)
  const chat = lab.chat()
  const point = chat.say()
  await chat.run({ b: 'shell' })
  await chat.write({ a: 'tool' })

  expect(await chat.plan(point)).toMatchObject({ files: [{ path: 'a', selected: true }], gaps: [gap] })
  expect(stored(lab).sort()).toEqual(['a', 'tool'])
})

it("reads nothing at a remote workspace's path on the host", async () => {
  const lab = useLab({ a: 'of the host' })
  const chat = lab.chat('a', { local: false })
  const point = chat.say()
  await chat.write({ a: 'x' })
  await chat.run({ b: 'x' })

  expect(await chat.plan(point)).toMatchObject({ files: [], gaps: ['remote'] })
  expect([(await lab.files.status()).limited, stored(lab)]).toEqual([[{ folder: lab.root, limit: 'remote' }], []])
})

it('does not select the archive that a command made of a file which cannot come back', async () => {
  const lab = useLab({ data: 'x'.repeat(101) }, { limits: { fileBytes: 100 } })
  const chat = lab.chat()
  const point = chat.say()
  await chat.run(() => lab.move('data', 'packing'))
  await chat.run({ 'packing.gz': 'packed', packing: null })
  await chat.run(() => lab.move('packing.gz', 'data.gz'))
  await chat.run({ other: '' })

  expect(await chat.outline(point)).toEqual({
    data: 'deleted large',
    'data.gz': 'added last-copy',
    other: 'added safe *',
  })
})

it('copies only the one file that a file tool changed among installed packages', async () => {
  const lab = useLab({ 'node_modules/a/x': 'first', 'node_modules/a/y': 'y', 'node_modules/b/z': 'z' })
  const chat = lab.chat()
  chat.say()
  await chat.write({ 'node_modules/a/x': 'second' })
  await chat.run({})

  expect(stored(lab).sort()).toEqual(['first', 'second'])
})

it('keeps to the never-copy list in a session that works inside a folder which it names', async () => {
  const contents = { 'keys/a': 'KEY=1', 'config/live.yml': 'KEY=2', 'config/public.pem': 'public' }
  const lab = useLab(contents, { config: { neverCopy: ['keys/', 'config/live.yml', '*.pem', '!/public.pem'] } })

  for (const folder of ['keys', 'config']) await lab.chat('a', { folder: lab.at(folder) }).run({})

  expect(stored(lab)).toEqual(['public'])
})

it('calls an ignored file that a command made and a file tool changed a conflict only after a hand edit', async () => {
  const lab = useLab({ '.gitignore': '*.env' })
  const chat = lab.chat()
  const point = chat.say()
  await chat.run({ 'a.env': 'agent', 'b.env': 'agent' })
  await chat.plan(point)
  lab.put({ 'b.env': 'agent, mine' })
  await chat.write({ 'a.env': 'agent again', 'b.env': 'agent, mine, agent' })

  expect(await chat.outline(point)).toEqual({ 'a.env': 'added safe *', 'b.env': 'added conflict' })
})
