// Keeps a repair away from a running DSH, which takes no lock: what it appends to a log that is being replaced is lost.
import { existsSync, realpathSync, statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { createInterface } from 'node:readline/promises'
import { setTimeout as delay } from 'node:timers/promises'
import { isAnyAlive } from '../../host/store/sign-of-life.ts'
import { dshHome } from '../home.ts'
import { InUse } from './log-files.ts'

/** DSH writes a streaming reply five times a second. */
const QUIET_MS = 1000

/** Rejects if DSH runs. Otherwise gives the same check for one log, to repeat just before that log is replaced. */
export async function guard(paths: string[]): Promise<(log: string) => void> {
  // A broken link is reported when its turn comes.
  const logs = paths.filter(path => existsSync(path))
  const homes = new Set([dshHome(), ...logs.flatMap(log => [log, realpathSync(log)]).map(homeOf)])
  function refuseIfRunning(): void {
    const home = [...homes].find(folder => isAnyAlive(join(folder, 'data', 'chat-edit')))
    if (home) throw new InUse(`DSH is running on ${home}`)
  }

  refuseIfRunning()
  await askIfStopped()

  // A DSH without the plugin leaves no sign of life, so only its writes show it.
  const seen = new Map(logs.map(log => [log, statSync(log)]))
  function refuseIfChanged(log: string): void {
    const [before, now] = [seen.get(log), statSync(log)]
    if (now.size !== before?.size || now.mtimeMs !== before.mtimeMs) throw new InUse(`${log} is being written to`)
  }
  if ([...seen.values()].some(({ mtimeMs }) => Date.now() - mtimeMs < QUIET_MS)) await delay(QUIET_MS)
  logs.forEach(refuseIfChanged)

  return log => {
    refuseIfRunning()
    refuseIfChanged(log)
  }
}

/** From `<home>/sessions/<project>/<session>/<log>`, so that it holds whichever of those folders --sessions names. */
const homeOf = (log: string): string => resolve(log, '../../../..')

/** Only a person can answer, so a script goes on. Ctrl+C and Ctrl+D reject the question. */
async function askIfStopped(): Promise<void> {
  console.error('Stop DSH first: one that runs without this plugin is noticed only while it writes.')
  if (!process.stdin.isTTY || !process.stderr.isTTY) return
  const terminal = createInterface(process.stdin, process.stderr)
  const answer = await terminal.question('Is DSH stopped? [y/N] ').catch(() => '')
  terminal.close()
  if (!/^y(es)?$/i.test(answer.trim())) throw new Error('cancelled. Nothing was changed')
}
