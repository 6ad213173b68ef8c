import { spawnSync } from 'node:child_process'
import { cp, mkdir, mkdtemp, readFile, realpath, rm, symlink, writeFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import manifest from '../../../package.json' with { type: 'json' }
import { FAILURE_MESSAGES } from '../../../src/core/failure.ts'
import { projectRoot } from '../../harness/dsh.ts'

const ONLY_IN_THE_BROWSER = [
  'unreachable',
  'stopped-waiting',
  'request-too-large',
  'http-error',
  'attachment-unreadable',
]

const manual = await readFile(join(projectRoot, 'docs/service.md'), 'utf8')

/** A project that has only Cordis and the files that the package publishes. */
async function otherPlugin() {
  const folder = await mkdtemp(join(tmpdir(), 'dsh-chat-edit-types-'))
  onTestFinished(() => rm(folder, { recursive: true }))
  for (const file of ['package.json', ...manifest.files])
    await cp(join(projectRoot, file), join(folder, 'node_modules', manifest.name, file), { recursive: true })
  const dsh = await realpath(join(projectRoot, 'test/dsh/node_modules/@deepseek-ai/dsh/package.json'))
  const cordis = dirname(createRequire(dsh).resolve('@deepseek-ai/cordis/package.json'))
  await mkdir(join(folder, 'node_modules/@deepseek-ai'))
  await symlink(cordis, join(folder, 'node_modules/@deepseek-ai/cordis'), 'junction')
  return folder
}

test('the example compiles against the published types, and a wrong call does not', async () => {
  const cwd = await otherPlugin()
  const [, example] = /```ts\n(.*?)```/s.exec(manual)
  const wrongCall = "// @ts-expect-error\nexport const wrong = (ctx: Context) => ctx.chatEdit.edit({ sessionId: 'id' })"
  await writeFile(join(cwd, 'plugin.mts'), example + wrongCall)
  const tsc = join(projectRoot, 'node_modules/typescript/bin/tsc')
  const flags = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'esnext']

  expect(spawnSync(process.execPath, [tsc, ...flags, 'plugin.mts'], { cwd, encoding: 'utf8' })).toMatchObject({
    stdout: '',
    status: 0,
  })
})

test('the manual names every failure that the host can give', () => {
  expect(Object.keys(FAILURE_MESSAGES).filter(code => !manual.includes(`\`${code}\``))).toEqual(ONLY_IN_THE_BROWSER)
})
