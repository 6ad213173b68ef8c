// `repair`: goes through every log, and says what it found or did.
// One bad log does not stop the rest, but a running DSH does.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { reasonOf } from '../../core/failure.ts'
import { EXIT } from '../exit.ts'
import { dshHome } from '../home.ts'
import { findLogs, InUse, replaceLog } from './log-files.ts'
import { markLog, OWN_TYPES } from './mark.ts'

type Outcome = 'fine' | 'repaired' | 'to repair' | 'in another format' | 'failed' | 'not reached'

export async function repair(types: string[], options: { write?: boolean; sessions?: string }): Promise<number> {
  const { write = false, sessions = join(dshHome(), 'sessions') } = options
  const own = types.find(type => OWN_TYPES.has(type))
  if (own) throw new Error(`"${own}" is one of DSH's own types, which a session cannot do without`)
  if (write && types.length === 0) throw new Error('name the event types to mark. Without --write, they are listed')
  const logs = findLogs(sessions)
  // Loaded only to write, since Node 22 prints a warning for the SQLite that it uses.
  const refuseIfInUse = write && (await (await import('./guard.ts')).guard(logs))

  const named = new Set(types)
  const found = new Set<string>()

  function visit(path: string): Outcome {
    const original = readFileSync(path)
    const log = markLog(original, path.endsWith('.zstd'), named)
    if (!log) return 'in another format'
    const unknown = [...log.unknown.keys()]
    if (unknown.length === 0) return 'fine'
    unknown.forEach(type => found.add(type))
    const backup =
      refuseIfInUse &&
      unknown.some(type => named.has(type)) &&
      replaceLog(path, original, log.content, () => refuseIfInUse(path))
    console.log(path)
    for (const [type, count] of log.unknown) {
      const state = !named.has(type) ? 'unknown' : write ? 'marked' : 'would mark'
      console.log(`  ${state}: ${printable(type)} (${counted(count, 'event')})`)
    }
    if (backup) console.log(`  backup: ${backup}`)
    return backup && unknown.every(type => named.has(type)) ? 'repaired' : 'to repair'
  }

  let isStopped = false
  const outcomes = logs.map((path): Outcome => {
    if (isStopped) return 'not reached'
    try {
      return visit(path)
    } catch (error) {
      console.error(`${path}: error: left as it is: ${reasonOf(error)}`)
      isStopped = error instanceof InUse
      return 'failed'
    }
  })

  console.log(`${counted(logs.length, 'log')} in ${sessions}: ${tally(outcomes) || 'nothing to repair'}.`)
  // A log that failed may hold any type.
  const absent = outcomes.includes('failed') ? [] : [...named].filter(type => !found.has(type))
  for (const type of absent) console.log(`Found no unmarked event of the type ${printable(type)}.`)
  const unnamed = [...found].filter(type => !named.has(type))
  if (unnamed.length > 0) console.log(`To mark a type, name it after "repair": ${unnamed.map(printable).join(' ')}`)
  if (!write && types.some(type => found.has(type))) console.log('Nothing was changed. Stop DSH, then add --write.')
  if (outcomes.includes('failed')) return EXIT.failed
  return outcomes.includes('to repair') ? EXIT.problemsFound : EXIT.fine
}

function tally(outcomes: Outcome[]): string {
  const kinds = new Set(outcomes.filter(outcome => outcome !== 'fine'))
  return [...kinds].map(kind => `${outcomes.filter(outcome => outcome === kind).length} ${kind}`).join(', ')
}

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`
}

/** A type is another plugin's text, and could hold spaces or control characters. */
function printable(type: string): string {
  return /^[\w@/.:-]+$/.test(type) ? type : JSON.stringify(type)
}
