// `check`: findings go to stderr, and the rows that result go to stdout as a patch file.
import { EXIT } from '../exit.ts'
import { compose } from './compose.ts'
import { printYaml } from './dialect.ts'
import { note, type Finding } from './finding.ts'
import { readPatchFile } from './patch-file.ts'
import { resolveRow, type ResolvedRow } from './row-config.ts'

const NO_CONFIG =
  'no config for the row "chat-edit", so these are the defaults. Settings go in "config" under "- id: chat-edit"'

export function check(files: string[]): number {
  const { rows, findings } = inspect(files)
  const errors = findings.filter(({ level }) => level === 'error')
  const notes = findings.filter(({ level }) => level === 'note')
  for (const { place, level, message } of [...errors, ...notes]) console.error(`${place}: ${level}: ${message}`)
  if (errors.length > 0) return EXIT.problemsFound
  process.stdout.write(printYaml(rows))
  return EXIT.fine
}

export function inspect(files: string[]): { rows: ResolvedRow[]; findings: Finding[] } {
  const layers = files.map(readPatchFile)
  const refusals = layers.flatMap(layer => (Array.isArray(layer) ? [] : layer))
  if (refusals.length > 0) return { rows: [], findings: refusals }

  const composed = compose(layers.filter(layer => Array.isArray(layer)).flat())
  const results = composed.rows.map(resolveRow)
  const findings = [...composed.findings, ...results.flatMap(result => result.findings)]
  if (findings.length === 0 && !composed.rows.some(row => row.config))
    findings.push(note({ place: files.join(', ') }, NO_CONFIG))
  return { rows: results.flatMap(({ resolved }) => resolved ?? []), findings }
}
