// Runs the parts in order, and gives each one's verdict.
import { Skip } from './steps.ts'

async function judge(work, run) {
  try {
    return { verdict: 'pass', detail: await work(run) }
  } catch (error) {
    if (error instanceof Skip) return { verdict: 'skip', detail: error.message }
    return { verdict: 'FAIL', detail: [error.message, ...((await run.tab?.complaints()) ?? [])].join('\n') }
  }
}

/** If one of the `foundations` fails, all that follow it are skipped. */
export async function* check(foundations, features, run) {
  let isSound = true
  for (const [part, work] of Object.entries({ ...foundations, ...features })) {
    const result = isSound ? await judge(work, run) : { verdict: 'skip' }
    if (result.verdict === 'FAIL' && part in foundations) isSound = false
    yield { part, ...result }
  }
}
