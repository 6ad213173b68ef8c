// What the build and the linter must hold.
import { spawnSync } from 'node:child_process'
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { projectRoot } from './harness/dsh.ts'

const built = name => readFileSync(join(projectRoot, 'dist', name))

function lint(file, code) {
  const folder = mkdtempSync(join(tmpdir(), 'dsh-chat-edit-lint-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  cpSync(join(projectRoot, '.oxlintrc.json'), join(folder, '.oxlintrc.json'))
  mkdirSync(dirname(join(folder, file)), { recursive: true })
  writeFileSync(join(folder, file), code)
  return spawnSync('oxlint', { cwd: folder, encoding: 'utf8' }).stdout
}

it('keeps ajv and yaml out of the browser', () => {
  const libraries = /must NOT have additional properties|YAMLException/g
  const foundIn = (...names) => new Set(names.flatMap(name => built(name).toString().match(libraries) ?? [])).size

  expect(foundIn('client.js')).toBe(0)
  expect(foundIn(...readdirSync(join(projectRoot, 'dist')).filter(name => name.endsWith('.js')))).toBe(2)
})

it.each([
  ['src/core/a.ts', '../host/index.ts'],
  ['src/core/a.ts', '../client/index.tsx'],
  ['src/core/a.ts', 'node:fs'],
  ['src/host/dsh/a.ts', '@deepseek-ai/cordis'],
  ['src/host/a.ts', './dsh/line-0.1.ts'],
  ['src/host/a.ts', '../client/state/ask.ts'],
  ['src/client/a.ts', 'react'],
  ['src/client/a.ts', '../core/config.ts'],
  ['src/client/editor/a.ts', '../dsh/row.ts'],
  ['src/client/a.ts', '../core/endpoints.ts'],
  ['src/client/dsh/a.ts', '../editor/Editor.tsx'],
  ['src/client/dsh/a.ts', '../state/outbox.ts'],
  ['src/client/state/a.ts', '../editor/behaviours.ts'],
  ['src/client/state/saved/a.ts', '../../ui/controls.tsx'],
  ['src/client/state/a.ts', '../rewrite/outlook.ts'],
  ['src/client/state/a.ts', 'solid-js/web'],
  ['src/host/store/a.ts', '../engine/rows.ts'],
  ['src/host/files/a.ts', '../operations/edit.ts'],
  ['src/host/engine/a.ts', '../operations/edit.ts'],
  ['src/host/dsh/a.ts', '../engine/rows.ts'],
  ['src/host/dsh/a.ts', '../store/store.ts'],
])('has the linter keep %s from importing %s', (file, imported) => {
  expect(lint(file, `import { value } from '${imported}'\nconsole.log(value)\n`)).toContain('no-restricted-imports')
})

it.each(['src/host/dsh/a.ts', 'src/client/dsh/a.ts'])('has the linter keep `any` out of %s', file => {
  expect(lint(file, 'export type Service = any\n')).toContain('no-explicit-any')
})

it('keeps JSX out of the state', () => {
  const files = readdirSync(join(projectRoot, 'src/client/state'), { recursive: true })
  expect(files.filter(name => name.endsWith('.tsx'))).toEqual([])
})

it.each(['en', 'zh'])("gives DSH 0.2's Plugins page a title, a description and an icon, in %s", language => {
  const { resolve } = createRequire(import.meta.url)
  const read = path => readFileSync(resolve(`dsh-chat-edit/${path}`), 'utf8')
  const { icon, files } = JSON.parse(read('package.json'))

  expect(JSON.parse(read(`locale/${language}.json`)).meta).toEqual({
    title: expect.stringMatching(/\S/),
    description: expect.stringMatching(/\S/),
  })
  expect(readFileSync(join(projectRoot, icon), 'utf8')).toMatch(/^<svg/)
  expect(files).toEqual(expect.arrayContaining(['locale', basename(icon)]))
})
