// npm run bench -- [section …] [--runs N] [--turns N,N] [--kinds plain,mixed]. docs/performance.md has the method.
import { cpus, totalmem } from 'node:os'
import { parseArgs } from 'node:util'
import { KINDS } from './lab.ts'
import { createReport } from './report.ts'
import { browser } from './sections/browser.ts'
import { bundle } from './sections/bundle.ts'
import { cli } from './sections/cli.ts'
import { editor } from './sections/editor.ts'
import { files } from './sections/files.ts'
import { finding } from './sections/finding.ts'
import { memory } from './sections/memory.ts'
import { overhead } from './sections/overhead.ts'
import { rewrite } from './sections/rewrite.ts'
import { scale } from './sections/scale.ts'
import { send } from './sections/send.ts'
import { service } from './sections/service.ts'
import { versions } from './sections/versions.ts'

const SECTIONS = {
  send,
  editor,
  overhead,
  bundle,
  scale,
  memory,
  versions,
  browser,
  finding,
  service,
  rewrite,
  files,
  cli,
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    runs: { type: 'string', default: '5' },
    turns: { type: 'string', default: '5,100,200,1000' },
    kinds: { type: 'string', default: KINDS.join() },
  },
})
const options = {
  runs: Number(values.runs),
  lengths: values.turns.split(',').map(Number),
  kinds: values.kinds.split(','),
}

function demand(holds, usage) {
  if (holds) return
  console.error(usage)
  process.exit(2)
}
const among = (chosen, all) => chosen.every(name => all.includes(name))
demand(among(positionals, Object.keys(SECTIONS)), `The sections are ${Object.keys(SECTIONS).join(', ')}.`)
demand(among(options.kinds, KINDS), `--kinds takes ${KINDS.join(', ')}.`)
demand(among(options.lengths, [5, 100, 200, 1000]), '--turns takes 5, 100, 200, 1000.')
demand(Number.isInteger(options.runs) && options.runs > 0, '--runs takes a whole number from 1.')

// Progress goes to stderr, so that it stays out of the Markdown.
const progress = text => console.error(`[${Math.round(process.uptime())} s] ${text}`)
const report = createReport(progress)
for (const name of positionals.length > 0 ? positionals : Object.keys(SECTIONS)) {
  await SECTIONS[name]({ ...options, report }).catch(error => {
    progress(error.stack)
    report.goal(`Section ${name}`, 'failed', 'runs to its end', false)
    process.exitCode = 1
  })
}

const machine = `${cpus().length} cores (${cpus()[0].model.trim()}), ${Math.round(totalmem() / 2 ** 30)} GiB`
const minutes = (process.uptime() / 60).toFixed(1)
console.log(
  `Medians of ${options.runs} runs on ${machine}, Node ${process.versions.node}. It took ${minutes} minutes.\n`,
)
console.log(report.markdown())
