// The line in the editor that says what sending would do.
import type { EditPlan, LeftBehind, Work } from '../../core/replies.ts'
import type { RewriteKind } from '../../core/versions/version.ts'
import { describeFiles, describeUnlisted } from '../files/wording.ts'
import type { OpenEditor } from '../state/editing.ts'
import type { LivePlan } from '../state/live-plan.ts'
import { formatList, formatNumber, t, type TextKey } from '../text/index.ts'

const MOST_NAMED = 3
const LONGEST_NAME = 40

/** A turn needs no name, and a command is never stopped. */
const KINDS: Partial<Record<(Work | LeftBehind)['kind'], TextKey>> = {
  job: 'theJob',
  subagent: 'theSubagent',
  goal: 'theGoal',
  compaction: 'theCompaction',
  terminal: 'theShell',
  schedule: 'theReminders',
}

function shorten(name: string): string {
  const letters = [...name.trim().replaceAll(/\s+/g, ' ')]
  return letters.slice(0, LONGEST_NAME).join('') + (letters.length > LONGEST_NAME ? '…' : '')
}

function listOf(things: readonly (Work | LeftBehind)[]): string {
  const names = things.flatMap(({ kind, name }) => {
    const key = kind === 'subagent' && name === '' ? 'aSubagent' : KINDS[kind]
    return key ? t(key, shorten(name)) : []
  })
  const more = names.length - MOST_NAMED
  return formatList([...names.slice(0, MOST_NAMED), ...(more > 0 ? [t('more', more)] : [])])
}

interface Choices {
  stops: boolean
  drops: boolean
  /** What it does to the files, in words. */
  files?: string
}

export function aboutFiles({ plan, files, restores }: LivePlan, open: OpenEditor, rewrite?: RewriteKind): string {
  const [now, changed] = [plan(), files()]
  const allStay = rewrite === 'remove' || rewrite === 'redo' ? (`filesStay-${rewrite}` as const) : 'filesStay'
  if (changed) return describeFiles(changed, restores(), open.draft().changes.ticks, allStay)
  return now?.ranTools ? describeUnlisted(now.files) : ''
}

export const formatTokens = (estimate: number): string => formatNumber(Number(estimate.toPrecision(2)))

export function planLine(plan: Partial<EditPlan> | undefined, { stops, drops, files }: Choices): string {
  const { turns = 1, work = [], leftBehind = [], goal, tokensResent } = plan ?? {}
  const [stopping, left] = [stops ? listOf(work) : '', listOf(leftBehind)]
  return [
    turns > 1 && t('replacesTurns', formatNumber(turns)),
    work.length > 0 && t(stops ? 'willStop' : 'stillWorks'),
    stopping && t('includes', stopping),
    goal && t('goalGoesOn', shorten(goal)),
    left && t('leftBehind', left),
    tokensResent && t('resends', formatTokens(tokensResent)),
    drops && t('willDrop'),
    plan?.planMode && t('planIsOn'),
    files,
  ]
    .filter(Boolean)
    .join(' ')
}
