// `npm run compat`, on the DSH that the tests use.
import { execFile } from 'node:child_process'
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { projectRoot } from '../harness/dsh.ts'

const compat = (...args) =>
  new Promise(resolve => {
    const options = { cwd: projectRoot, env: { ...process.env, INIT_CWD: projectRoot } }
    execFile(process.execPath, ['scripts/compat.ts', ...args], options, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, output: stdout + stderr }),
    )
  })

it('passes every part on 0.1.0-rc.8', async () => {
  const { code, output } = await compat('test/dsh')

  expect(output).toMatch(/^DSH 0\.1\.0-rc\.8: \d+ passed, 0 failed, 0 skipped$/m)
  expect(code).toBe(0)
}, 180_000)

it('names the call that a DSH lacks, and skips what depends on it', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'dsh-broken-'))
  onTestFinished(() => rm(folder, { recursive: true }))
  const [plugin, layer] = [join(folder, 'break.mjs'), join(folder, 'break.yml')]
  await writeFile(plugin, `export default { inject: ['attachments'], apply(ctx) { ctx.attachments.saveImages = 0 } }`)
  await writeFile(layer, JSON.stringify([{ insert: [{ id: 'break', name: plugin }] }]))

  const { code, output } = await compat('test/dsh', '--patch', layer)

  expect(output).toMatch(/^FAIL {2}The host offers .*\n +Missing: attachments\.saveImages$/m)
  expect(output).toMatch(/^skip {2}An edit sends/m)
  expect(code).toBe(1)
})

it.each([
  [[], 2, 'Usage: npm run compat'],
  [['./docs'], 1, 'There is no built DSH in'],
])('says what is wrong with the arguments %j', async (args, code, text) => {
  expect(await compat(...args)).toEqual({ code, output: expect.stringContaining(text) })
})
