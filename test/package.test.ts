// What the build and the linter must hold.
import { spawnSync } from 'node:child_process'
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { projectRoot } from './harness/dsh.ts'

const built = name => readFileSync(join(projectRoot, 'dist', name))

it('keeps the script that every page loads within 64 kB, and ajv and yaml out of the browser', () => {
  const libraries = /must NOT have additional properties|YAMLParseError/g
  const foundIn = (...names) => new Set(names.flatMap(name => built(name).toString().match(libraries) ?? [])).size

  expect(built('client.js').length).toBeLessThanOrEqual(64_000)
  expect(foundIn('client.js', 'panels.js')).toBe(0)
  expect(foundIn(...readdirSync(join(projectRoot, 'dist')).filter(name => name.endsWith('.js')))).toBe(2)
})

it.each([
  ['src/core/a.ts', '../host/store.ts'],
  ['src/core/a.ts', '../client/app.ts'],
  ['src/core/a.ts', 'node:fs'],
  ['src/host/dsh/a.ts', '@deepseek-ai/cordis'],
  ['src/host/a.ts', './dsh/line-0.1.ts'],
  ['src/host/a.ts', '../client/api.ts'],
  ['src/client/a.ts', 'react'],
  ['src/client/a.ts', '../core/config.ts'],
  ['src/client/editor/a.ts', '../dsh/row.ts'],
  ['src/client/dsh/a.ts', '../editor/form.ts'],
])('has the linter keep %s from importing %s', (file, imported) => {
  const folder = mkdtempSync(join(tmpdir(), 'dsh-chat-edit-lint-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  cpSync(join(projectRoot, '.oxlintrc.json'), join(folder, '.oxlintrc.json'))
  mkdirSync(dirname(join(folder, file)), { recursive: true })
  writeFileSync(join(folder, file), `import { value } from '${imported}'\nconsole.log(value)\n`)

  const { stdout } = spawnSync('oxlint', { cwd: folder, encoding: 'utf8' })

  expect(stdout).toContain('no-restricted-imports')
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
