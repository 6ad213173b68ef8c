import { randomBytes } from 'node:crypto'
import { chmodSync, cpSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { constants, zstdCompressSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { decompress, splitFrames } from '../../src/cli/repair/frames.ts'
import { replaceLog } from '../../src/cli/repair/log-files.ts'
import { markLog } from '../../src/cli/repair/mark.ts'
import { projectRoot } from '../harness/dsh.ts'
import { folderWith, run } from './run.ts'

const header = (version = 0) => `{"type":"session","version":${version},"id":"s"}\n`
const event = (type, more = '') =>
  `{"type":"${type}","seq":0,"data":{"n":1.0,"text":"é} \\"type\\":\\"x/a\\""}${more}}\n`
const marked = type => event(type, ',"ignorable":true')
const frame = text => zstdCompressSync(text, { params: { [constants.ZSTD_c_checksumFlag]: 1 } })
const log = (...batches) => Buffer.concat([header(), ...batches].map(frame))
const textOf = file => Buffer.concat(splitFrames(file).map(decompress)).toString()

const A = 'sessions/project/a/session.jsonl.zstd'
const B = 'sessions/project/b/session.jsonl.zstd'
const BROKEN = log(event('turn/start'), event('x/a') + event('turn/end'))
const REPAIRED = log(event('turn/start'), marked('x/a') + event('turn/end'))
const WRITE = ['repair', 'x/a', '--write']

/** Every file under `sessions`, by its path from the home. */
function filesIn(home) {
  const paths = readdirSync(join(home, 'sessions'), { recursive: true }).map(path => `sessions/${path}`)
  const files = paths.filter(path => statSync(join(home, path)).isFile())
  return Object.fromEntries(files.map(path => [path, readFileSync(join(home, path))]))
}

test('without --write, it lists the unknown types and what it would mark, and changes nothing', () => {
  const files = { [A]: log(event('x/a'), event('x/a') + event('x/b') + marked('x/c')), [B]: log(event('turn/end')) }
  const home = folderWith(files)
  const { status, stdout } = run(home, ['repair', 'x/a', 'x/typo'])
  expect(status).toBe(1)
  expect(stdout.replaceAll(home, '~').split('\n')).toEqual([
    `~/${A}`,
    '  would mark: x/a (2 events)',
    '  unknown: x/b (1 event)',
    '2 logs in ~/sessions: 1 to repair.',
    'Found no unmarked event of the type x/typo.',
    'To mark a type, name it after "repair": x/b',
    'Nothing was changed. Stop DSH, then add --write.',
    '',
  ])
  expect(filesIn(home)).toEqual(files)
})

test('--write asks that DSH be stopped, backs up, adds only the mark, and does nothing the second time', () => {
  const home = folderWith({ [A]: BROKEN })
  chmodSync(join(home, A), 0o640)
  const after = { [A]: REPAIRED, [`${A}.backup-1`]: BROKEN }
  expect(run(home, WRITE)).toMatchObject({ status: 0, stderr: expect.stringMatching(/^Stop DSH first/) })
  expect(filesIn(home)).toEqual(after)
  expect(statSync(join(home, A)).mode & 0o777).toBe(0o640)

  expect(run(home, WRITE)).toMatchObject({ status: 0, stdout: expect.stringContaining('nothing to repair') })
  expect(filesIn(home)).toEqual(after)
})

test('only the named types are marked, and a later repair keeps the first backup', () => {
  const [path, original] = ['sessions/project/a/session.jsonl', header() + event('x/a') + event('x/b')]
  const home = folderWith({ [path]: original })
  expect(run(home, WRITE).status).toBe(1)
  expect(run(home, ['repair', 'x/b', '--write']).status).toBe(0)
  expect(filesIn(home)).toEqual({
    [path]: Buffer.from(header() + marked('x/a') + marked('x/b')),
    [`${path}.backup-1`]: Buffer.from(original),
    [`${path}.backup-2`]: Buffer.from(header() + marked('x/a') + event('x/b')),
  })
})

test('an event is found wherever its type stands, and a line that is not JSON stays', () => {
  const before = `${header()}{"type":"x/a",oops}\nnull\n{"data":{"type":"turn/end"},"type":"x/a"`
  const { content } = markLog(Buffer.from(`${before}}\n`), false, new Set(['x/a']))
  expect(content.toString()).toBe(`${before},"ignorable":true}\n`)
})

test('other formats are left alone', () => {
  const newer = Buffer.concat([frame(header(3)), frame(event('x/a'))])
  const files = { [A]: newer, 'sessions/project/b/session.v3.jsonl.zstd': newer, 'sessions/sessions.db': BROKEN }
  const home = folderWith(files)
  expect(run(home, WRITE)).toMatchObject({ status: 0, stdout: expect.stringContaining('2 in another format') })
  expect(filesIn(home)).toEqual(files)
})

test.for([
  ['a wrong checksum', Buffer.concat([BROKEN.subarray(0, -4), Buffer.alloc(4)]), /checksum/],
  ['bytes that are no frame', Buffer.concat([BROKEN, Buffer.alloc(64)]), /damaged at byte/],
  ['no header', frame(event('x/a')), /session header/],
  ['no content', Buffer.alloc(0), /session header/],
])('a log with %s is named and left, and the next one is repaired', ([, damaged, reason]) => {
  const home = folderWith({ [A]: damaged, [B]: BROKEN })
  const { status, stderr } = run(home, WRITE)
  expect(status).toBe(2)
  expect(stderr).toContain(`${A}: error: left as it is`)
  expect(stderr).toMatch(reason)
  expect(filesIn(home)).toEqual({ [A]: damaged, [B]: REPAIRED, [`${B}.backup-1`]: BROKEN })
})

test('a log that is cut short at any byte keeps all its text', () => {
  for (let length = log().length; length <= BROKEN.length; length++) {
    const torn = BROKEN.subarray(0, length)
    const { content } = markLog(torn, true, new Set(['x/a']))
    expect(textOf(content)).toBe(textOf(torn).replace(event('x/a'), marked('x/a')))
  }
})

test('frames are told apart whatever their size and kind of block', () => {
  const texts = ['', 'a', 'ab'.repeat(200), 'a'.repeat(3_000_000), randomBytes(300_000)]
  const frames = texts.flatMap(text => [frame(text), zstdCompressSync(text)])
  expect(splitFrames(Buffer.concat(frames)).map(({ length }) => length)).toEqual(frames.map(({ length }) => length))
})

test('a log that grew after it was read is not replaced', () => {
  const grown = Buffer.concat([BROKEN, frame(event('turn/start'))])
  const home = folderWith({ [A]: grown })
  expect(() => replaceLog(join(home, A), BROKEN, REPAIRED)).toThrow(/Stop DSH/)
  expect(filesIn(home)).toEqual({ [A]: grown })
})

test.for([
  ['file', A, 0o444],
  ['folder', 'sessions/project/a', 0o555],
])('a read-only %s is reported, and nothing in it changes', ([, path, mode]) => {
  const home = folderWith({ [A]: BROKEN, 'package.json': '{ "type": "module" }' })
  // Root may write anywhere, so it runs a copy of the command as another user.
  cpSync(join(projectRoot, 'dist'), join(home, 'dist'), { recursive: true })
  spawnSync('chmod', ['-R', 'a+rwX', home])
  chmodSync(join(home, path), mode)
  const asUser = '--import=data:text/javascript,process.getuid()||process.setuid(65534)'
  const { status, stderr } = run(home, WRITE, { node: [asUser, 'dist/cli.js'] })
  chmodSync(join(home, path), 0o755)
  expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringMatching(/left as it is: EACCES/) })
  expect(filesIn(home)).toEqual({ [A]: BROKEN })
})

test('the logs are found under ~/.dsh when DSH_HOME is empty, or where --sessions says', () => {
  const home = folderWith({ [`.dsh/${A}`]: BROKEN, [`other/${B}`]: BROKEN })
  expect(run(home, ['repair'], { env: { DSH_HOME: '' } }).stdout).toContain(`.dsh/${A}`)
  expect(run(home, ['repair', '--sessions', 'other']).stdout).toContain(`other/${B}`)
})

test.for([
  [['--write'], /name the event types/],
  [['--write', 'x/a', 'turn/end'], /DSH's own types/],
  [['--sessions', 'missing'], /missing does not exist/],
])('repair %j is refused', ([args, message]) => {
  const home = folderWith({ [A]: BROKEN })
  expect(run(home, ['repair', ...args])).toMatchObject({ status: 2, stderr: expect.stringMatching(message) })
  expect(filesIn(home)).toEqual({ [A]: BROKEN })
})
