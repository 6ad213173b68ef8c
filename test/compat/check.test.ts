// `npm run compat`, on the DSH that the tests use.
import { execFile } from 'node:child_process'
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises'
import { tmpdir, userInfo } from 'node:os'
import { join } from 'node:path'
import { expect, it, onTestFinished, vi } from 'vitest'
import { check } from '../../scripts/compat/check.ts'
import { startModel } from '../../scripts/compat/model.ts'
import { INHERITING } from '../../scripts/compat/parts/inheriting.ts'
import { redact } from '../../scripts/compat/report.ts'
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

it('says how to use it when no DSH is named', async () => {
  expect(await compat()).toEqual({ code: 2, output: expect.stringContaining('Usage: npm run compat') })
})

it("calls a tool and then replies in DSH 0.2's protocol, where results are in the user role", async () => {
  const model = await startModel()
  onTestFinished(model.close)
  model.calls['say-read'] = [['read', { file_path: 'a' }]]
  const ask = (...messages) =>
    fetch(`${model.url}/v1/messages`, { method: 'POST', body: JSON.stringify({ tools: [{ name: 'read' }], messages }) })
  const prompt = { role: 'user', content: [{ type: 'text', text: 'say-read' }] }
  const call = { role: 'assistant', content: [{ type: 'tool_use' }] }
  const result = { role: 'user', content: [{ type: 'tool_result', content: [{ type: 'text', text: 'say-not' }] }] }

  expect(await (await ask(prompt)).text()).toMatch(/"name":"read"[^]*file_path[^]*"stop_reason":"tool_use"/)
  expect(await (await ask(prompt, call, result)).text()).toMatch(/Reply to: say-read[^]*end_turn/)
  expect(model.requests[1]).toMatchObject({ prompts: ['say-read'], texts: ['say-read', '', 'say-not'] })
})

it('skips, with the reason, what a host lacks by design', async () => {
  const run = { status: { gaps: ['jobs'] }, model: { requests: [{ tools: [] }] } }

  expect(await Array.fromAsync(check({}, INHERITING, run))).toMatchObject([
    { verdict: 'skip', detail: 'This DSH gives its model no "read" tool.' },
    { verdict: 'skip', detail: expect.stringContaining('cannot hand them over') },
    { verdict: 'skip', detail: 'This DSH gives its model no "create_goal" tool.' },
  ])
})

it('writes a report with the failure, and without the path that the terminal shows', async () => {
  const { code, output } = await compat('./docs/Ann Lee')

  const report = await readFile(/^A report .*: (.+)$/m.exec(output)[1], 'utf8')
  expect(code).toBe(1)
  expect(output).toContain(`There is no built DSH in ${join(projectRoot, 'docs', 'Ann Lee')}`)
  expect(report).toMatch(/^FAIL {2}DSH installs\n +There is no built DSH in <path>$/m)
  expect(report).not.toMatch(/Lee|[/\\]docs/)
})

it.each([
  ['Open http://127.0.0.1:3080/?token=abc to sign in', 'Open <url> to sign in'],
  ["ENOENT: open '/srv/Ann Lee/a.txt' failed", "ENOENT: open '<path>"],
  ["open '/srv/O'Lee/a.txt' failed", "open '<path>"],
  ['at load (/Users/Ann Lee/项目/index.js:3:1)', 'at load (<path>'],
  ['at file:///C:/Users/Ann Lee/index.js', 'at <path>'],
  ['in C:\\Users\\Ann Lee\\dsh\nnext', 'in <path>\nnext'],
  ['in \\\\server\\share', 'in <path>'],
  ['in ~/work', 'in <path>'],
  ['in ../work', 'in <path>'],
  ['Authorization: Bearer abc', 'Authorization: <secret>'],
  ['{"apiKey": "abc"}', '{"apiKey": <secret>'],
  ['refused sk-0123456789abcdefghij', 'refused <secret>'],
  ['ANN, as lee@example.com, planned hunter2', '<private>, as <address>, planned <private>'],
  ['Missing: attachments.saveImages in 0.2.3-alpha.2', 'Missing: attachments.saveImages in 0.2.3-alpha.2'],
])('reports %j as %j', (text, safe) => {
  expect(redact(text, ['ann', 'hunter2'])).toBe(safe)
})

it("keeps this user's name and the environment's secrets out of a report", () => {
  vi.stubEnv('SOME_API_KEY', 'short')
  onTestFinished(() => void vi.unstubAllEnvs())

  expect(redact(`${userInfo().username} sent short`)).toBe('<private> sent <private>')
})
