// What recording files costs a turn, against DSH alone, and how long a preview and a restore take.
import { randomUUID } from 'node:crypto'
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { call } from '../../harness/prompts.ts'
import { until } from '../../harness/sessions.ts'
import { openLab } from '../../host/files/lab.ts'
import { withLab } from '../lab.ts'
import { interleave, ms, number, sideBySide } from '../report.ts'

const SIZES = (process.env.FILES ?? '500,5000,50000').split(',').map(Number)
const GOAL_SIZE = 5000
const PACKAGES = 20

const sourceFile = index => `packages/p${index % PACKAGES}/src/d${Math.floor(index / 400)}/f${index}.ts`

/** `size` files of 2 kB in packages that each have a .gitignore, and as many again in an ignored folder. */
function fill(root, size) {
  function put(path, text) {
    mkdirSync(dirname(join(root, path)), { recursive: true })
    writeFileSync(join(root, path), text)
  }
  put('.gitignore', 'vendor/\n')
  for (let index = 0; index < PACKAGES; index++) {
    put(`packages/p${index}/.gitignore`, '*.log\ndist/\n')
    put(`packages/p${index}/dist/out.js`, '')
    put(`packages/p${index}/build.log`, '')
  }
  for (let index = 0; index < size; index++) {
    put(sourceFile(index), `export const id = '${randomUUID()}'\n`.repeat(36))
    put(`vendor/v${index % 100}/f${index}.js`, '')
  }
}

async function timed(work) {
  const from = performance.now()
  await work()
  return performance.now() - from
}

/** The recorder by itself, in this process, whose event loop stands for DSH's. */
async function recorder({ report, runs }, scratch, size) {
  const lab = openLab(scratch, { limits: { deadlineMs: 600_000 } })
  const chat = lab.chat()
  const delays = monitorEventLoopDelay({ resolution: 1 })
  const memory = process.memoryUsage.rss()
  delays.enable()
  let command
  const first = await timed(async () => (command = await chat.open('command')))
  delays.disable()
  command.end(false)
  const grown = process.memoryUsage.rss() - memory

  const { preview, restore } = await interleave(runs, async run => {
    const point = chat.say()
    await chat.run(Object.fromEntries(Array.from({ length: 10 }, (_, index) => [sourceFile(index), `run ${run}`])))
    const preview = await timed(() => chat.plan(point))
    let outcome
    const restore = await timed(
      async () => (outcome = await lab.files.restore({ restoreId: `${run}`, sessionId: chat.id, point })),
    )
    if (outcome.restored?.length !== 10) throw new Error(`The restore gave ${JSON.stringify(outcome)}`)
    return { preview, restore }
  })
  await lab.files.close()

  const at = `at ${number(size)} files`
  const blocked = delays.max / 1e6
  if (size === GOAL_SIZE) report.goal(`First scan ${at}`, ms(first), '< 2,000 ms', first < 2000)
  report.goal(`Longest hold on the event loop in the first scan ${at}`, ms(blocked), '≤ 50 ms', blocked <= 50)
  report.goal(
    `Preview / restore of 10 files ${at}`,
    `${ms(preview)} / ${ms(restore)}`,
    '< 100 ms each',
    Math.max(preview, restore) < 100,
  )
  return { size, first, grown }
}

const TURNS = {
  'A chat turn': { limit: 1.1, requests: 1, prompt: id => `Hello ${id}` },
  'A `write` turn': { limit: 1.1, requests: 2, prompt: id => call('write', { file_path: `${id}.txt`, content: id }) },
  'A shell turn': { limit: 2, requests: 2, prompt: id => call('bash', { command: `echo ${id}`, description: 'Echo' }) },
}

/** From the prompt to the turn's last model request. */
async function timeTurn({ lab, sessionId }, { prompt, requests }) {
  lab.model.requests.length = 0
  const from = performance.timeOrigin + performance.now()
  await lab.sessions.prompt(sessionId, prompt(randomUUID()))
  const last = await until(() => lab.model.requests[requests - 1], 120_000)
  await lab.sessions.idle(sessionId)
  // The scan after a command must not run into the next measurement. Without the plugin there is no such endpoint.
  if (lab.hasPlugin)
    await lab.dsh.call('/chat-edit', 'filePlan', { sessionId, point: { kind: 'after', messageIds: [] } })
  return { time: last.at - from }
}

async function turns({ report, runs }, labs, path, size) {
  const sides = []
  for (const lab of labs) {
    const { workspace } = await lab.dsh.api('workspace.create', { path })
    const { sessionId } = await lab.dsh.api('session.create', { workspaceId: workspace.workspaceId })
    sides.push({ lab, sessionId })
    await timeTurn(sides.at(-1), TURNS['A shell turn'])
  }
  for (const [name, turn] of Object.entries(TURNS)) {
    // A difference of 10% in a few milliseconds needs more runs to show.
    const { time } = await sideBySide(6 * runs, sides, side => timeTurn(side, turn))
    const what = `${name} at ${number(size)} files`
    if (size === GOAL_SIZE) report.ratio(what, ...time, 'DSH alone', turn.limit)
    else report.feature(what, 'DSH alone / with the plugin', ...time.toReversed())
  }
}

async function measure(options, labs) {
  const scans = []
  for (const size of SIZES) {
    const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'dsh-chat-edit-bench-')))
    try {
      fill(join(scratch, 'project'), size)
      scans.push(await recorder(options, scratch, size))
      await turns(options, labs, join(scratch, 'project'), size)
    } finally {
      rmSync(scratch, { recursive: true })
    }
  }
  const [small, large] = scans.slice(-2)
  if (!large) return
  const [factor, smaller] = [large.size / small.size, `${number(small.size)} files`]
  options.report.ratio(`First scan at ${number(large.size)} files`, large.first, small.first, smaller, factor)
  const megabytes = bytes => `${number(bytes / 1e6)} MB`
  options.report.ratio(
    `Memory taken at ${number(large.size)} files`,
    large.grown,
    small.grown,
    smaller,
    factor,
    megabytes,
  )
}

export const files = options =>
  withLab(ours => withLab(bare => measure(options, [{ ...ours, hasPlugin: true }, bare]), { plugin: false }))
