// The user's git is only ever read, and nothing in its set-up changes what comes back.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, expect, it, vi } from 'vitest'
import { snapshot } from './lab.ts'
import { useLab } from './use-lab.ts'

afterEach(() => vi.unstubAllEnvs())

it('warns of commits made since, selects nothing on another branch, and refuses during a merge', async () => {
  const lab = useLab({ a: 'first' })
  lab.commit('Start')
  lab.git('pack-refs', '--all')
  const chat = lab.chat()
  const point = chat.say()
  await chat.write({ a: 'agent' })
  expect((await chat.plan(point)).git).toBeUndefined()

  lab.commit('Keep the work')
  expect(await chat.plan(point)).toMatchObject({
    git: { branch: undefined, moved: true, commitCount: 1, commits: [{ subject: 'Keep the work' }] },
    files: [{ path: 'a', selected: true }],
  })

  lab.git('switch', '-c', 'other')
  expect(await chat.plan(point)).toMatchObject({
    git: { branch: { was: 'main', now: 'other' } },
    files: [{ path: 'a', selected: false }],
  })

  lab.put({ '.git/MERGE_HEAD': lab.git('rev-parse', 'HEAD') })
  expect(await chat.restore(point, 'a')).toMatchObject({ ok: false, code: 'merging' })
  lab.put({ '.git/MERGE_HEAD': null })

  const repository = snapshot(lab.at('.git'))
  await chat.restore(point, 'a')
  expect([lab.read('a'), snapshot(lab.at('.git'))]).toEqual(['first', repository])
})

it("does not count a version's own commit as made since, in a worktree too", async () => {
  const lab = useLab({ a: 'first' })
  lab.commit('Start')
  lab.git('worktree', 'add', '../tree')
  const chat = lab.chat('a', { folder: lab.at('../tree') })
  const point = chat.say()
  await chat.run(() => lab.git('-C', '../tree', 'commit', '--allow-empty', '-m', 'Own'))
  lab.chat('a.2').say()

  expect((await chat.plan({ kind: 'version', sessionId: 'a' })).git).toBeUndefined()
  expect((await chat.plan(point)).git).toMatchObject({ commits: [{ subject: 'Own' }] })
})

it('runs no hook, signer, filter or monitor, and leaves .git, a half-staged file and a decoy repository as they were', async () => {
  const lab = useLab({ a: 'one\n', 'data.bin': 'bytes', '.gitignore': '*.log', 'forced.log': 'tracked' })
  lab.commit('Start')
  const start = lab.git('rev-parse', 'HEAD')
  lab.git('add', '-f', 'forced.log')
  lab.commit('Later')
  const later = lab.git('rev-parse', 'HEAD')
  lab.put({ a: 'one\nstaged\n' })
  lab.git('add', 'a')
  lab.git('init', '../decoy')
  lab.put({ a: 'one\nstaged\nunstaged\n', '.gitattributes': '*.bin filter=x', '.git/index.lock': '' })
  lab.put({ '.git/refs/heads/main': start })

  const scratch = lab.scratch.replaceAll('\\', '/')
  const [marker, trap] = [`${scratch}/marker`, `${scratch}/hooks/post-index-change`]
  mkdirSync(`${scratch}/hooks`)
  for (const hook of ['post-index-change', 'pre-commit', 'reference-transaction']) {
    writeFileSync(`${scratch}/hooks/${hook}`, `#!/bin/sh\ntouch '${marker}'\nexit 1\n`, { mode: 0o755 })
  }
  const traps = `[core]\nhooksPath = ${scratch}/hooks\nfsmonitor = ${trap}\n[commit]\ngpgSign = true\n[log]\nshowSignature = true
    [gpg]\nprogram = ${trap}\n[filter "x"]\nclean = ${trap}\nsmudge = ${trap}\n`
  lab.put({ '../user/.gitconfig': traps })
  vi.stubEnv('HOME', join(lab.scratch, 'user'))
  vi.stubEnv('GIT_DIR', lab.at('../decoy/.git'))
  vi.stubEnv('GIT_INDEX_FILE', lab.at('../decoy/.git/index'))
  await lab.restart()

  const chat = lab.chat()
  const point = chat.say()
  await chat.settle()
  lab.put({ '.git/refs/heads/main': later })
  const [before, decoy] = [lab.snapshot(), snapshot(lab.at('../decoy'))]
  for (let turn = 0; turn < 20; turn++) {
    chat.say()
    await chat.run({ a: `turn ${turn}`, 'data.bin': `turn ${turn}`, 'forced.log': `turn ${turn}` })
  }

  expect((await chat.plan(point)).git.commits).toMatchObject([{ subject: 'Later' }])
  expect(await chat.restore(point)).toMatchObject({ restored: ['a', 'data.bin', 'forced.log'] })
  expect([lab.snapshot(), snapshot(lab.at('../decoy'))]).toEqual([before, decoy])
  expect(existsSync(marker)).toBe(false)
})

it('gives back every byte, whatever git would do to line ends and encodings', async () => {
  const lab = useLab({
    '.gitattributes': '* text=auto',
    lf: 'a\nb\n',
    crlf: 'a\r\nb\r\n',
    mixed: 'a\r\nb\nc\r',
    bom: '\uFEFFa\n',
    'utf-16': Buffer.from('\uFEFFa\r\n', 'utf16le'),
    '[id]/p': 'brackets',
    'i/p': 'not a pattern',
    '名字 é.txt': 'name',
  })
  lab.git('init')
  lab.git('config', 'core.autocrlf', 'true')
  const before = lab.snapshot()
  const chat = lab.chat()
  const point = chat.say()
  await chat.run({ lf: 'x', crlf: 'x', mixed: null, bom: 'x', 'utf-16': null, '[id]/p': 'x', '名字 é.txt': null })

  await chat.restore(point)

  expect(lab.snapshot()).toEqual(before)
})

it('treats a nested repository, even an empty one, as a plain folder', async () => {
  const lab = useLab({ f: 'v1', 'sub/x': 'v1' })
  lab.commit('Start')
  const chat = lab.chat()
  chat.say()
  await chat.run(() => lab.git('init', 'sub'))
  lab.put({ f: 'v2' })
  const point = chat.say()
  await chat.run({ f: 'v3', 'sub/x': 'v3' })

  await chat.restore(point)

  expect([lab.read('f'), lab.read('sub/x')]).toEqual(['v2', 'v1'])
})

it("follows nested rules, info/exclude and the repository's rules above the workspace", async () => {
  const lab = useLab({ '.gitignore': '*.log\n/app/dist/', 'app/pkg/.gitignore': '!keep.log\n*.tmp' })
  lab.git('init')
  lab.put({ '.git/info/exclude': 'private' })
  const chat = lab.chat('a', { folder: lab.at('app') })
  const point = chat.say()
  const made = ['a.log', 'a.tmp', 'dist/x', 'private', 'node_modules/x/y', 'pkg/keep.log', 'pkg/b.tmp']
  await chat.run(Object.fromEntries(made.map(path => [`app/${path}`, ''])))

  expect(await chat.outline(point)).toEqual({
    'a.log': 'added ignored',
    'a.tmp': 'added safe *',
    dist: 'added ignored',
    node_modules: 'added ignored',
    'pkg/b.tmp': 'added ignored',
    'pkg/keep.log': 'added safe *',
    private: 'added ignored',
  })
})

it('names the .git of a repository that a command moved or deleted, and leaves a moved one its files', async () => {
  const lab = useLab({ 'moved/.git/HEAD': '', 'moved/x': 'x', 'gone/.git/HEAD': '', 'gone/y': 'y' })
  const chat = lab.chat()
  const point = chat.say()
  await chat.run(() => lab.move('moved', 'here'))
  await chat.run({ gone: null })

  expect(await chat.outline(point)).toEqual({
    'gone/.git': 'deleted outside',
    'gone/y': 'deleted safe *',
    'here/.git': 'added outside',
    'here/x': 'added last-copy',
    'moved/.git': 'deleted outside',
    'moved/x': 'deleted safe *',
  })
})

it('restores nothing that was reviewed before another branch was checked out', async () => {
  const lab = useLab({ a: 'first' })
  lab.commit('First')
  const chat = lab.chat()
  const point = chat.say()
  await chat.write({ a: 'agent' })
  const { files: picks } = await chat.plan(point)
  lab.git('checkout', '-b', 'keep')

  expect(await lab.files.restore({ restoreId: 'r', sessionId: 'a', point, picks })).toMatchObject({ code: 'changed' })
  expect(lab.read('a')).toBe('agent')
})
