// Puts files back: as an operation of its own, or as a step of one that makes a version.
import type { RequestOf } from '../../core/endpoints.ts'
import type { FilePlan, FilePoint, Restored, RestoreOutcome, ShownFile } from '../../core/files/types.ts'
import { typedMessages } from '../../core/log/log.ts'
import type { Operation } from '../engine/engine.ts'
import { change, workInConversation, type Plugin } from '../plugin.ts'
import { refuse } from '../refusal.ts'
import type { Step } from '../store/journal.ts'
import type { Target } from './target.ts'

export interface FilesToRestore {
  sessionId: string
  point: FilePoint
  /** What the user was shown. A caller with no user to ask gives none, and gets what the plan selects. */
  shownFiles?: readonly ShownFile[]
}

const OBSTACLES = { working: 'files-busy', merging: 'files-merging' } as const

const ticksIn = ({ shownFiles }: FilesToRestore): ShownFile[] | undefined => shownFiles?.filter(file => file.ticked)

/** Whether the user has not seen a file that would be selected, or has ticked one that is no longer as it was. */
function isStale(plan: FilePlan, shown: readonly ShownFile[]): boolean {
  const now = new Map(plan.files.map(file => [file.path, file.token]))
  const seen = new Set(shown.map(file => file.path))
  return (
    shown.some(({ path, token, ticked }) => ticked && now.get(path) !== token) ||
    plan.files.some(file => file.selected && !seen.has(file.path))
  )
}

function refuseUnless(outcome: RestoreOutcome, ifChanged: 'files-changed' | 'plan-changed'): Restored {
  if (outcome.ok) return { restored: outcome.restored, kept: outcome.kept }
  if (outcome.code === 'changed') refuse(ifChanged)
  if (outcome.code !== 'failed') refuse(OBSTACLES[outcome.code])
  if (outcome.stranded.length === 0) refuse('restore-failed', outcome.reason)
  return refuse('restore-stranded', `${outcome.stranded.join(', ')} (${outcome.reason})`)
}

export const pointBefore = ({ source, cut }: Pick<Target, 'source' | 'cut'>): FilePoint => ({
  kind: 'before',
  messageIds: typedMessages(source.events)
    .slice(cut.position)
    .map(({ id }) => id),
})

/** For an operation's `plan`. False if there is nothing to restore. `stops`: the conversation's turns end first. */
export async function checkFiles(plugin: Plugin, wanted: FilesToRestore, stops: boolean): Promise<boolean> {
  const plan = await plugin.files.plan(wanted.sessionId, wanted.point)
  if (plan.gaps.includes('off')) refuse('files-off')
  if (plan.problem) refuse('restore-failed', plan.problem)
  if (wanted.shownFiles && isStale(plan, wanted.shownFiles)) refuse('plan-changed')
  if ((ticksIn(wanted) ?? plan.files.filter(file => file.selected)).length === 0) return false
  const staysBusy = !stops && workInConversation(plugin, wanted.sessionId).some(({ kind }) => kind === 'turn')
  const obstacle = plan.obstacle ?? (staysBusy ? 'working' : undefined)
  return obstacle ? refuse(OBSTACLES[obstacle]) : true
}

/** For an operation's `commit`, once its work has stopped. `conclude` takes it back if no version comes of it. */
export async function restoreAsStep(
  plugin: Plugin,
  wanted: FilesToRestore,
  restoreId: string,
  record: (step: Step) => void,
): Promise<void> {
  // The work may have written more before it stopped.
  if (!(await checkFiles(plugin, wanted, true))) return
  const { sessionId, point } = wanted
  record({ kind: 'files', restoreId })
  refuseUnless(await plugin.files.restore({ restoreId, sessionId, point, picks: ticksIn(wanted) }), 'plan-changed')
}

/** It needs no step in the journal: the file store rolls back a restore that did not reach its end. */
export function restoreFiles(
  plugin: Plugin,
  request: RequestOf<'restoreFiles'>,
): Operation<Restored | undefined, Restored> {
  const { files, store } = plugin
  const { requestId: restoreId, sessionId, point } = request
  return {
    // A request comes twice if its answer was lost.
    async plan() {
      if (!plugin.config.ok || plugin.config.config.files.record === 'off') refuse('files-off')
      const earlier = (await files.restores(sessionId)).find(({ id }) => id === restoreId)
      if (!earlier) return undefined
      if (earlier.state === 'interrupted') refuse('files-changed')
      return { restored: earlier.paths, kept: (await files.plan(sessionId, point)).files.map(file => file.path) }
    },

    async commit(earlier) {
      if (earlier) return earlier
      const outcome = await files.restore({ restoreId, sessionId, point, picks: ticksIn(request) })
      change(plugin, store.conversations.of(sessionId), () => {})
      return refuseUnless(outcome, 'files-changed')
    },
  }
}
