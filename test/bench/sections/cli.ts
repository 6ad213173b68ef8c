// The command line, from the start of its process to the end.
import { spawnSync } from 'node:child_process'
import { globSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { stringify } from 'yaml'
import { projectRoot } from '../../harness/dsh.ts'
import { withLab } from '../lab.ts'
import { lengthen } from '../probe/long-log.ts'
import { sideBySide } from '../report.ts'
import { sessionWriter, toFrame, toLines } from '../stored.ts'

const FOREIGN_TYPE = 'other-plugin/note'

function timeNode(exitCode, ...args) {
  const start = performance.now()
  const { status, stderr } = spawnSync(process.execPath, args, { stdio: ['ignore', 'ignore', 'pipe'] })
  if (status !== exitCode) throw new Error(`${args.join(' ')} ended with ${status}: ${stderr}`)
  return performance.now() - start
}

const timeCommand = (exitCode, ...args) => timeNode(exitCode, join(projectRoot, 'dist/cli.js'), ...args)

async function check({ report, runs }, { folder }) {
  const file = join(folder, 'patch.yml')
  const times = await sideBySide(runs, [1, 1000], length => {
    const others = Array.from({ length: length - 1 }, (_, row) => ({ id: `row-${row}`, config: { on: true } }))
    writeFileSync(file, stringify([...others, { id: 'chat-edit', config: { archiveOriginal: false } }]))
    return {
      'Command line: `check`': timeCommand(0, 'check', file),
      'For comparison: starting Node': timeNode(0, '-e', ''),
    }
  })
  report.features('1 / 1,000 rows', times)
}

export const cli = options =>
  withLab(async lab => {
    const pattern = await lab.pattern('mixed')
    const real = await lab.sessions.events(pattern)
    await lab.dsh.stop()
    await check(options, lab.dsh)

    const write = sessionWriter(lab.dsh, pattern)
    const sessions = join(lab.dsh.folder, 'broken')
    function broken(turns, count) {
      const log = lengthen(real, turns)
      log.push({ type: FOREIGN_TYPE, seq: log.length, time: Date.now(), data: {} })
      // DSH writes several frames in each turn.
      const frames = Map.groupBy(log, ({ seq }) => Math.floor(seq / 100)).values()
      return { events: Buffer.concat([...frames].map(frame => toFrame(toLines(frame)))), count }
    }
    const cases = {
      'a log of 5 / 1,000 turns': [broken(5, 1), broken(1000, 1)],
      '10 / 1,000 logs of 5 turns': [broken(5, 10), broken(5, 1000)],
    }
    for (const [sizes, subjects] of Object.entries(cases)) {
      const times = await sideBySide(Math.min(options.runs, 3), subjects, ({ events, count }) => {
        rmSync(sessions, { recursive: true, force: true })
        for (let made = 0; made < count; made++) write(events, join(sessions, 'project'))
        // `repair --write` watches a log that was written a moment ago.
        for (const log of globSync(join(sessions, '*/*/*'))) utimesSync(log, 0, 0)
        const repair = ['repair', '--sessions', sessions]
        return {
          'Command line: `repair`': timeCommand(1, ...repair),
          'Command line: `repair --write`': timeCommand(0, ...repair, '--write', FOREIGN_TYPE),
        }
      })
      options.report.features(sizes, times)
    }
  })
