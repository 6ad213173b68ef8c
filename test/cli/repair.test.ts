import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { chmodSync, cpSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs'
import { spawn, spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { constants, zstdCompressSync } from 'node:zlib'
import { describe, expect, onTestFinished, test } from 'vitest'
import { decompress, splitFrames } from '../../src/cli/repair/frames.ts'
import { markLog } from '../../src/cli/repair/mark.ts'
import { projectRoot } from '../harness/dsh.ts'
import { folderWith, run } from './run.ts'

const header = (version = 0) => `{"type":"session","version":${version},"id":"s"}\n`
const event = (type, more = '') =>
  `{"type":"${type}","seq":#,"data":{"n":1.0,"text":"é} \\"type\\":\\"x/a\\""}${more}}\n`
const marked = type => event(type, ',"ignorable":true')
const frame = text => zstdCompressSync(text, { params: { [constants.ZSTD_c_checksumFlag]: 1 } })
/** Fills in each event's `#`, counting on from one batch to the next. */
function numbered(...batches) {
  let seq = 0
  return batches.map(batch => batch.replaceAll('#', () => seq++))
}
const log = (...batches) => Buffer.concat(numbered(header(), ...batches).map(frame))
const plainLog = text => Buffer.from(numbered(header() + text)[0])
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
  const [path, original] = ['sessions/project/a/session.jsonl', plainLog(event('x/a') + event('x/b'))]
  const home = folderWith({ [path]: original })
  expect(run(home, WRITE).status).toBe(1)
  expect(run(home, ['repair', 'x/b', '--write']).status).toBe(0)
  expect(filesIn(home)).toEqual({
    [path]: plainLog(marked('x/a') + marked('x/b')),
    [`${path}.backup-1`]: original,
    [`${path}.backup-2`]: plainLog(marked('x/a') + event('x/b')),
  })
})

test('an event is found wherever its type stands, and a line that is not JSON stays in an unfinished turn', () => {
  const before = `${header()}{"type":"x/a",oops}\n{}\n{"data":{"type":"turn/end"},"type":"x/a"`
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
  ['a missing event', log(event('x/a'), event('turn/start').replace('#', 2)), /corrupt.*seq gap at line 3.*event 1 /],
  ['a repeated event', log(event('x/a') + event('turn/start').replace('#', 0)), /corrupt.*seq gap at line 3/],
  ['a line that is not JSON', log(event('x/a'), '{"type":"turn/start",oops}\n'), /corrupt.*line 3 is not an event/],
  ['half a line in a finished frame', log(event('x/a'), '{"type":'), /corrupt.*line 3 is cut short/],
])('a log with %s is named and left, and the next one is repaired', ([, damaged, reason]) => {
  const home = folderWith({ [A]: damaged, [B]: BROKEN })
  const { status, stderr } = run(home, WRITE)
  expect(status).toBe(2)
  expect(stderr).toContain(`${A}: error: left as it is`)
  expect(stderr).toMatch(reason)
  expect(filesIn(home)).toEqual({ [A]: damaged, [B]: REPAIRED, [`${B}.backup-1`]: BROKEN })
})

test('a corrupt log is reported without --write too, though it has no unknown event', () => {
  const { status, stdout, stderr } = run(folderWith({ [A]: log(event('turn/end').replace('#', 1)) }), ['repair', 'x/a'])
  expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringMatching(/DSH will not load it: seq gap/) })
  expect(stdout).toMatch(/^1 log in .*: 1 failed.\n$/)
})

test('a packed record counts for each of its events', () => {
  const packed =
    '{"type":"text-chunks","seq0":0,"data":{"texts":["a","b"]}}\n{"type":"tool-call-chunks","seq0":2,"data":{"args":["a","b","c"]}}\n'
  const followedBy = seq => () => markLog(log(packed, event('turn/end').replace('#', seq)), true, new Set())
  expect(followedBy(5)).not.toThrow()
  expect(followedBy(2)).toThrow(/seq gap at line 4, where event 5 should be/)
})

test.for([
  ['a plain log', false, plainLog],
  ['a torn frame', true, text => log(text).subarray(0, -1)],
])('a gap in %s is corrupt only if a turn ends after it, before a repair and after', ([, compressed, write]) => {
  const mark = file => markLog(file, compressed, new Set(['x/a']))
  const gap = event('x/a') + event('turn/start').replace('#', 7)
  expect(mark(mark(write(gap)).content).unknown.size).toBe(0)
  expect(() => mark(write(gap + event('turn/end')))).toThrow(/seq gap at line 3/)
})

test('a log that is cut short at any byte keeps all its text', () => {
  for (let length = log().length; length <= BROKEN.length; length++) {
    const torn = BROKEN.subarray(0, length)
    const { content } = markLog(torn, true, new Set(['x/a']))
    expect(textOf(content)).toBe(textOf(torn).replace(/("x\/a","seq".*)}\n/, '$1,"ignorable":true}\n'))
  }
})

test('frames are told apart whatever their size and kind of block', () => {
  const texts = ['', 'a', 'ab'.repeat(200), 'a'.repeat(3_000_000), randomBytes(300_000)]
  const frames = texts.flatMap(text => [frame(text), zstdCompressSync(text)])
  expect(splitFrames(Buffer.concat(frames)).map(({ length }) => length)).toEqual(frames.map(({ length }) => length))
})

describe('beside a DSH', () => {
  const C = 'sessions/project/c/session.jsonl.zstd'
  const NEXT_BATCH = frame(event('turn/start').replace('#', 3))
  const CLI = join(projectRoot, 'dist/cli.js')
  const preload = code => `--import=data:text/javascript,${encodeURIComponent(code)}`

  /** What a DSH does, as code for another process that has the home as its working folder. */
  const IMPORTS = `
    import { appendFileSync } from 'node:fs'
    import { leaveSignOfLife } from '${pathToFileURL(join(projectRoot, 'src/host/store/sign-of-life.ts'))}'`
  const START = `globalThis.sign = leaveSignOfLife('data/chat-edit')`
  const append = path => `appendFileSync('${path}', Buffer.from('${NEXT_BATCH.toString('hex')}', 'hex'))`

  /** Resolves, once the code has run, to a function that kills its process. */
  async function runInBackground(home, code) {
    const script = `${IMPORTS}; ${code}; console.log('ready'); process.stdin.resume()`
    const child = spawn(process.execPath, ['--input-type=module', '-e', script], { cwd: home })
    const exited = once(child, 'exit')
    const kill = () => (child.kill('SIGKILL'), exited)
    onTestFinished(kill)
    await once(child.stdout, 'data')
    return kill
  }

  test('--write is refused while it runs and works once it is killed, and a listing works throughout', async () => {
    const home = folderWith({ [A]: BROKEN })
    const kill = await runInBackground(home, START)
    expect(run(home, WRITE)).toEqual({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining(`error: DSH is running on ${home}. Stop DSH`),
    })
    expect(run(home, ['repair', 'x/a'])).toMatchObject({ status: 1, stderr: '' })
    expect(filesIn(home)).toEqual({ [A]: BROKEN })

    await kill()
    expect(run(home, WRITE).status).toBe(0)
    expect(filesIn(home)[A]).toEqual(REPAIRED)
  })

  test('it is found from any folder that --sessions names, and from DSH_HOME, but not on an unrelated home', async () => {
    const [home, other] = [folderWith({ [A]: BROKEN }), folderWith({ [A]: BROKEN })]
    symlinkSync(join(home, 'sessions'), join(other, 'link'))
    await runInBackground(home, START)
    const refusal = { status: 2, stderr: expect.stringContaining('DSH is running') }

    for (const folder of [home, join(home, 'sessions'), join(home, 'sessions/project/a'), 'link'])
      expect(run(other, [...WRITE, '--sessions', folder])).toMatchObject(refusal)
    expect(run(home, [...WRITE, '--sessions', join(other, 'sessions')])).toMatchObject(refusal)
    expect([filesIn(home), filesIn(other)]).toEqual([{ [A]: BROKEN }, { [A]: BROKEN }])
    expect(run(other, WRITE).status).toBe(0)
  })

  test('one without the plugin is noticed by its writes to any log', async () => {
    const home = folderWith({ [A]: BROKEN, [B]: REPAIRED })
    await runInBackground(home, `${append(B)}; setInterval(() => ${append(B)}, 200)`)
    expect(run(home, WRITE)).toMatchObject({ status: 2, stderr: expect.stringContaining(`${B} is being written to`) })
    expect(Object.keys(filesIn(home))).toEqual([A, B])
    expect(filesIn(home)[A]).toEqual(BROKEN)
  })

  test.for([
    ['starts', START, /DSH is running/, BROKEN],
    ['appends to the log', append(B), /being written to/, Buffer.concat([BROKEN, NEXT_BATCH])],
  ])('one that %s while a replacement is being written stops the repair there', ([, action, reason, left]) => {
    const home = folderWith({ [A]: BROKEN, [B]: BROKEN, [C]: BROKEN })
    const whileWritingB = `${IMPORTS}
      import fs from 'node:fs'
      const { fsyncSync } = fs
      fs.fsyncSync = file => {
        if (fs.readdirSync('sessions/project/b').some(name => name.includes('repaired'))) ${action}
        fsyncSync(file)
      }`
    const { status, stdout, stderr } = run(home, WRITE, { node: [preload(whileWritingB), CLI] })
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringMatching(reason) })
    expect(stdout).toContain('1 repaired, 1 failed, 1 not reached')
    expect(filesIn(home)).toEqual({ [A]: REPAIRED, [`${A}.backup-1`]: BROKEN, [B]: left, [C]: BROKEN })
  })

  test('only --write loads SQLite, which Node 22 warns about', () => {
    const home = folderWith({ [A]: BROKEN })
    const node = [preload(`process.on('exit', () => console.log(process.moduleLoadList.join()))`), CLI]
    expect(run(home, ['repair', 'x/a'], { node }).stdout).not.toContain('sqlite')
    expect(run(home, WRITE, { node }).stdout).toContain('sqlite')
  })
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

test('a linked log is repaired where it lies, and a broken link stops nothing', () => {
  const home = folderWith({ 'sessions/project/a/note': '', 'sessions/project/b/elsewhere': BROKEN })
  symlinkSync('missing', join(home, A))
  symlinkSync('elsewhere', join(home, B))
  expect(run(home, WRITE)).toMatchObject({ status: 2, stdout: expect.stringContaining('1 failed, 1 repaired') })
  expect(readFileSync(join(home, 'sessions/project/b/elsewhere'))).toEqual(REPAIRED)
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
