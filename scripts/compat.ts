// Checks the plugin against one release of DSH: `npm run compat -- <version or path> [--patch <file>]`.
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { projectRoot } from '../test/harness/dsh.ts'
import { check } from './compat/check.ts'
import { CHOOSING } from './compat/parts/choosing.ts'
import { EDITING } from './compat/parts/editing.ts'
import { ENDING } from './compat/parts/ending.ts'
import { FILES } from './compat/parts/files.ts'
import { FOUNDATIONS } from './compat/parts/foundations.ts'
import { INHERITING } from './compat/parts/inheriting.ts'
import { REWRITING } from './compat/parts/rewriting.ts'
import { describe, reportOf, summarise } from './compat/report.ts'

const USAGE = 'Usage: npm run compat -- <DSH version, npm tag or path> [--patch <file>]'
const OUTPUT = join(projectRoot, '.cache', 'compat')
const REPORT = join(OUTPUT, 'report.md')
// Files come before the goal, which runs to the end, and so would bar a restore.
const FEATURES = { ...EDITING, ...CHOOSING, ...FILES, ...INHERITING, ...REWRITING, ...ENDING }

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
const results = []

async function afterFailure({ tab, model }) {
  const path = join(OUTPUT, `part-${results.length}.png`)
  await tab.page.screenshot({ path })
  console.log(`      Screenshot: ${path}`)
  model.release()
  await tab.tidy()
}

async function cleanUp() {
  for (const end of run.cleanups.splice(0).reverse()) await end()
  await rm(run.folder, { recursive: true, force: true })
}

for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => cleanUp().finally(() => process.exit(1)))

await rm(OUTPUT, { recursive: true, force: true })
await mkdir(OUTPUT, { recursive: true })
try {
  for await (const result of check(FOUNDATIONS, FEATURES, run)) {
    results.push(result)
    console.log(describe(result))
    if (result.verdict === 'FAIL' && run.tab) await afterFailure(run).catch(({ message }) => console.error(message))
  }
} finally {
  await writeFile(REPORT, reportOf(results, run.version))
  await cleanUp()
}
console.log(`\n${summarise(results, run.version)}\nA report to paste into a bug: ${REPORT}`)
process.exitCode = results.some(({ verdict }) => verdict === 'FAIL') ? 1 : 0
