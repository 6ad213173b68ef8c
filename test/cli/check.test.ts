import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { parseConfig } from '../../src/core/config.ts'
import { projectRoot } from '../harness/dsh.ts'
import { folderWith, run } from './run.ts'

const check = content => run(folderWith({ 'patch.yml': content }), ['check', 'patch.yml'])
const patches = readdirSync(join(projectRoot, 'patches')).map(name => `patches/${name}`)

test.for(['cordis.patch.yml', ...patches])('%s passes, and prints its config with the defaults filled in', name => {
  const content = readFileSync(join(projectRoot, name), 'utf8')
  const [patch] = parse(content)
  const { status, stdout } = check(content)
  expect(status).toBe(0)
  expect(parse(stdout)).toEqual([{ id: 'chat-edit', config: parseConfig((patch.insert?.[0] ?? patch).config).config }])
})

test('each error gives the file, line, column, key and what is allowed, whatever the line ends', () => {
  const lines = ['\uFEFF- id: chat-edit', '  config:', '    archiveOrignal: true', '    editor: { sendKey: tab }']
  const { status, stdout, stderr } = check([...lines, '  stopActivity: false'].join('\r\n'))
  expect({ status, stdout }).toEqual({ status: 1, stdout: '' })
  expect(stderr.trim().split('\n')).toEqual([
    expect.stringMatching(/^patch.yml:5:3: error: stopActivity: DSH ignores this key. Settings go under config/),
    expect.stringMatching(/^patch.yml:3:5: error: archiveOrignal: unknown key; did you mean "archiveOriginal"/),
    'patch.yml:4:15: error: editor.sendKey: found "tab". Allowed: enter, mod-enter',
  ])
})

test.for([
  ['[]\n- id: chat-edit', 1, /2:1: error: the "\[\]" above ends the list/],
  ['- id: chat-edt\n  config: {}', 1, /error: DSH skips this patch, since no row has the id "chat-edt"/],
  ['- id: chat-edti\n  config: {}', 1, /error: .*no row has the id "chat-edti"\. The plugin's row is "chat-edit"/],
  ['- id: chat-editor\n  config: {}', 0, /note: no config for the row .* under "- id: chat-edit"/],
  ['editor.sendKey: enter', 1, /1:1: error: .*"- id: chat-edit" with its settings under "config"/],
  ['- id: tools\n  config: [a, b]', 0, /note: no config for the row/],
])('%j exits with %i', ([content, code, message]) => {
  expect(check(content)).toMatchObject({ status: code, stderr: expect.stringMatching(message) })
})

const repeated = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('')
const inLittleMemory = content =>
  run(folderWith({ 'patch.yml': content }), ['check', 'patch.yml'], {
    env: { NODE_OPTIONS: '--max-old-space-size=64' },
  })
const BOMB = `- id: other\n  config:\n    a0: &a0 x\n${repeated(12, n => `    a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]\n`)}`

test.for([
  ['nested aliases', `${BOMB}- id: chat-edit\n  config: *a12`, /limit of 20,000 values or 1 MB/],
  ['an alias of itself', '- id: chat-edit\n  config: &self { editor: *self }', /limit of 20,000 values or 1 MB/],
  ['many aliases of a long text', `- config: [&a ${'x'.repeat(9000)}${', *a'.repeat(9000)}]`, /limit of .* 1 MB/],
  ['a long comment', `[] # ${'x'.repeat(1_000_000)}`, /limit of 1 MB/],
])('a file that is too large through %s is refused, with the limit', ([, content, message]) => {
  expect(inLittleMemory(content)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) })
})

test('thousands of pasted JSON values are read in little memory, and an error after them has its line', () => {
  const pasted = `- id: other\n  config:\n${repeated(3000, n => `    k${n}: {\n"a": ${n}\n}\n`)}`
  expect(inLittleMemory(pasted).status).toBe(0)
  expect(inLittleMemory(`${pasted}- id: chat-edit\n  config: { editor, typo: 1 }`).stderr).toMatch(
    /^patch.yml:9004:21: /,
  )
})

test('an error behind an alias is placed at the anchor', () => {
  const { stderr } = check('- id: other\n  config: &shared\n    stopActivity: 1\n- id: chat-edit\n  config: *shared')
  expect(stderr).toBe('patch.yml:3:5: error: stopActivity: found 1. Allowed: true, false\n')
})

test('a !!js value is reported as not checked, printed as written, and never evaluated', () => {
  const code = "process.getBuiltinModule('fs').mkdirSync('evaluated')"
  const folder = folderWith({ 'patch.yml': `- id: chat-edit\n  config:\n    stopActivity: !!js ${code}` })
  const { status, stdout, stderr } = run(folder, ['check', 'patch.yml'])
  expect(status).toBe(0)
  expect(stderr).toBe('patch.yml:3:5: note: stopActivity: not checked, since it is a !!js value\n')
  expect(stdout).toContain(`stopActivity: !!js ${code}`)
  expect(existsSync(join(folder, 'evaluated'))).toBe(false)
})

test('a !!js value does not hide an error beside it', () => {
  const { status, stderr } = check('- id: chat-edit\n  config:\n    editor: !!js e\n    stopActivity: maybe')
  expect(status).toBe(1)
  expect(stderr).toMatch(/4:5: error: stopActivity.*\n.*3:5: note: editor: not checked/)
})

test('of several files, the last config replaces the earlier ones whole', () => {
  const folder = folderWith({
    'a.yml': '- { id: chat-edit, config: { archiveOriginal: false } }',
    'b.yml': '- { id: chat-edit, config: { stopActivity: false } }',
  })
  const { stdout, stderr } = run(folder, ['check', 'a.yml', 'b.yml'])
  expect(parse(stdout)).toMatchObject([{ config: { archiveOriginal: true, stopActivity: false } }])
  expect(stderr).toMatch(/^a.yml:1:20: note: this config has no effect: the one at b.yml:1:20/)
})

test.for([
  [['--help'], 0, /check.*repair.*Exit codes/s],
  [[], 2, /Usage/],
  [['check'], 2, /missing required argument/],
  [['check', 'missing.yml'], 2, /^error: .+missing\.yml does not exist\. .* with \.\/\n$/],
  [['check', '.'], 2, /^error: \. is a folder\. Name the patch file, such as cordis\.patch\.yml\n$/],
])('the arguments %j exit with %i', ([args, code, message]) => {
  const { status, stdout, stderr } = run(folderWith(), args)
  expect(status).toBe(code)
  expect(code === 0 ? stdout : stderr).toMatch(message)
})
