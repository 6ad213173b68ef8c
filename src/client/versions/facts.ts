// A version in words.
import type { Outcome } from '../../core/log/prompts.ts'
import type { TurnFiles } from '../../core/replies.ts'
import type { OutlineRow } from '../../core/versions/outline.ts'
import { t } from '../text/index.ts'

export const inOneLine = (...facts: (string | false | 0 | undefined)[]): string => facts.filter(Boolean).join(' · ')

export const placeOf = ({ number, of }: OutlineRow): string => `${number}/${of}`

export const outcomeText = (outcome: Outcome): string => t(outcome === 'running' ? 'working' : `outcome-${outcome}`)

const NAMED_FILES = 2

/** Only the files' own names, since a row has little room. */
export function filesText(files: TurnFiles | undefined): string | undefined {
  if (!files) return undefined
  const names = files.paths.slice(0, NAMED_FILES).map(path => path.replace(/.*[/\\](?=.)/, ''))
  return t('changedFiles', names.join(', ') + (files.count > names.length ? ` +${files.count - names.length}` : ''))
}
