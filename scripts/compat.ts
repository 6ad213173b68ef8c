// Checks the plugin against one release of DSH: `npm run compat -- <version or path> [--patch <file>]`.
import { mkdir, mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { parseArgs, stripVTControlCharacters } from 'node:util'
import { projectRoot } from '../test/harness/dsh.ts'
import { FEATURES, FOUNDATIONS } from './compat/parts.ts'

const USAGE = 'Usage: npm run compat -- <DSH version, npm tag or path> [--patch <file>]'
const SCREENSHOTS = join(projectRoot, '.cache', 'compat')

function readArguments() {
  // npm runs a script in the package's folder, wherever it was called from.
  const cwd = process.env.INIT_CWD ?? process.cwd()
  try {
    const { values, positionals } = parseArgs({ allowPositionals: true, options: { patch: { type: 'string' } } })
    if (positionals.length !== 1) throw new Error('Name one DSH.')
    return { target: positionals[0], cwd, flags: values.patch ? ['--patch', resolve(cwd, values.patch)] : [] }
  } catch (error) {
    console.error(`${error.message}\n${USAGE}`)
    process.exit(2)
  }
}

/** What the parts share. Each adds what it starts, and pushes the way to end it. */
const run = { ...readArguments(), folder: await mkdtemp(join(tmpdir(), 'dsh-compat-')), cleanups: [] }
const tally = { pass: 0, FAIL: 0, skip: 0 }

function print(verdict, part, detail) {
  tally[verdict]++
  console.log(`${verdict}  ${part}`)
  if (detail) console.log(stripVTControlCharacters(detail).trim().replace(/^/gm, '      '))
}

async function screenshot() {
  const path = join(SCREENSHOTS, `failure-${tally.FAIL + 1}.png`)
  await mkdir(SCREENSHOTS, { recursive: true })
  await run.tab.page.screenshot({ path })
  return `Screenshot: ${path}`
}

async function check(part, work) {
  try {
    print('pass', part, await work(run))
    return true
  } catch (error) {
    const evidence = run.tab ? [...(await run.tab.complaints()), await screenshot()] : []
    print('FAIL', part, [error.message, ...evidence].join('\n'))
    return false
  }
}

async function cleanUp() {
  for (const end of run.cleanups.splice(0).reverse()) await end()
  await rm(run.folder, { recursive: true, force: true })
}

for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => cleanUp().finally(() => process.exit(1)))

try {
  let sound = true
  for (const [part, work] of Object.entries({ ...FOUNDATIONS, ...FEATURES })) {
    if (!sound) print('skip', part)
    else if (!(await check(part, work)) && part in FOUNDATIONS) sound = false
  }
} finally {
  await cleanUp()
}
console.log(`\nDSH ${run.version ?? run.target}: ${tally.pass} passed, ${tally.FAIL} failed, ${tally.skip} skipped`)
process.exitCode = tally.FAIL > 0 ? 1 : 0
