// Says in words what a plan holds.
import type { FilePlan, PlannedFile } from '../../core/files/types.ts'
import { isTicked, type Ticks } from '../state/file-ticks.ts'
import { t, type TextKey } from '../text/index.ts'

const NAMED = 3

export function nameSome(paths: readonly string[]): string {
  const more = paths.length - NAMED
  return paths.slice(0, NAMED).join(t('listSeparator')) + (more > 0 ? t('andMore', more) : '')
}

/** What a send does to the files, for a plan that has some. `allStay` says since when they differ. */
export function describeFiles(plan: FilePlan, restores: boolean, ticks: Ticks | undefined, allStay: TextKey): string {
  const { back = [], kept = [] } = Object.groupBy(plan.files, file =>
    restores && isTicked(file, ticks) ? 'back' : 'kept',
  )
  const names = (files: PlannedFile[]): string => nameSome(files.map(file => file.path))
  return [
    back.length > 0 && t('filesGoBack', names(back)),
    kept.length > 0 && t(back.length > 0 ? 'filesKept' : allStay, names(kept)),
    restores && plan.gaps.length > 0 && t('filesMissing'),
  ]
    .filter(Boolean)
    .join(' ')
}

/** For turns that ran tools, when no change of theirs is listed. */
export const describeUnlisted = ({ gaps }: FilePlan): string =>
  gaps.length === 0 ? t('noFilesDiffer') : [t('ranTools'), ...gaps.map(gap => t(`gap-${gap}`))].join(' ')

export function remarkOn({ verdict, blocker = 'unseen', duringCommand }: PlannedFile): string | undefined {
  if (verdict === 'blocked') return t('cannotRestore', t(`blocker-${blocker}`))
  if (verdict !== 'safe') return t(`verdict-${verdict}`)
  return duringCommand ? t('duringCommand') : undefined
}

export function warningsIn({ gaps, git }: FilePlan): string[] {
  const ofGit = git?.branch ? t('otherBranch', `${git.branch.was} → ${git.branch.now}`) : git?.moved && t('headMoved')
  return [...gaps.map(gap => t(`gap-${gap}`)), ...(ofGit ? [ofGit] : [])]
}
