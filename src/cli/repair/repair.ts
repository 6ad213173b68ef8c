// `repair`: goes through every log, and says what it found or did. One bad log does not stop the rest.
import { readFileSync } from 'node:fs'
import { createInterface } from 'node:readline/promises'
import { EXIT, messageOf } from '../exit.ts'
import { defaultSessionsFolder, findLogs, replaceLog } from './log-files.ts'
import { markLog, OWN_TYPES } from './mark.ts'

type Outcome = 'fine' | 'repaired' | 'to repair' | 'in another format' | 'failed'

export async function repair(types: string[], options: { write?: boolean; sessions?: string }): Promise<number> {
  const { write = false, sessions = defaultSessionsFolder() } = options
  const own = types.find(type => OWN_TYPES.has(type))
  if (own) throw new Error(`"${own}" is one of DSH's own types, which a session cannot do without`)
  if (write && types.length === 0) throw new Error('name the event types to mark. Without --write, they are listed')
  const logs = findLogs(sessions)
  if (write) await askToStopDsh()

  const named = new Set(types)
  const found = new Set<string>()

  function visit(path: string): Outcome {
    const original = readFileSync(path)
    const log = markLog(original, path.endsWith('.zstd'), named)
    if (!log) return 'in another format'
    const unknown = [...log.unknown.keys()]
    if (unknown.length === 0) return 'fine'
    unknown.forEach(type => found.add(type))
    const backup = write && unknown.some(type => named.has(type)) && replaceLog(path, original, log.content)
    console.log(path)
    for (const [type, count] of log.unknown) {
      const state = !named.has(type) ? 'unknown' : write ? 'marked' : 'would mark'
      console.log(`  ${state}: ${printable(type)} (${counted(count, 'event')})`)
    }
    if (backup) console.log(`  backup: ${backup}`)
    return backup && unknown.every(type => named.has(type)) ? 'repaired' : 'to repair'
  }

  const outcomes = logs.map((path): Outcome => {
    try {
      return visit(path)
    } catch (error) {
      console.error(`${path}: error: left as it is: ${messageOf(error)}`)
      return 'failed'
    }
  })

  console.log(`${counted(logs.length, 'log')} in ${sessions}: ${tally(outcomes) || 'nothing to repair'}.`)
  for (const type of named) if (!found.has(type)) console.log(`Found no unmarked event of the type ${printable(type)}.`)
  const unnamed = [...found].filter(type => !named.has(type))
  if (unnamed.length > 0) console.log(`To mark a type, name it after "repair": ${unnamed.map(printable).join(' ')}`)
  if (!write && types.some(type => found.has(type))) console.log('Nothing was changed. Stop DSH, then add --write.')
  if (outcomes.includes('failed')) return EXIT.failed
  return outcomes.includes('to repair') ? EXIT.problemsFound : EXIT.fine
}

/** Only a person can answer, so a script goes on. Ctrl+C and Ctrl+D reject the question. */
async function askToStopDsh(): Promise<void> {
  console.error('Stop DSH first: what it writes to a log during the repair can be lost.')
  if (!process.stdin.isTTY || !process.stderr.isTTY) return
  const terminal = createInterface(process.stdin, process.stderr)
  const answer = await terminal.question('Is DSH stopped? [y/N] ').catch(() => '')
  terminal.close()
  if (!/^y(es)?$/i.test(answer.trim())) throw new Error('cancelled. Nothing was changed')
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
