// A version in words.
import type { Outcome } from '../../core/log/prompts.ts'
import type { OutlineRow } from '../../core/versions/outline.ts'
import { t } from '../text/index.ts'

export const inOneLine = (...facts: (string | false | 0 | undefined)[]): string => facts.filter(Boolean).join(' · ')

export const placeOf = ({ number, of }: OutlineRow): string => `${number}/${of}`

export const outcomeText = (outcome: Outcome): string => t(outcome === 'running' ? 'working' : `outcome-${outcome}`)
