// What a version's model is told of files: which differ from its history, and what was committed since.
import type { FilePlan, FilePoint, Gap } from '../../core/files/types.ts'
import { isTyped, lastRepliedAt, skim } from '../../core/log/log.ts'
import { pointOfRewrite } from '../../core/log/rewrite/file-points.ts'
import { markedIn } from '../../core/log/rewrite/turns.ts'
import type { Fact } from '../../core/note.ts'
import type { SessionLog } from '../dsh/port.ts'
import type { Plugin } from '../plugin.ts'

/** The turn waits for this. */
const TIMEOUT_MS = 5000

/** Each of these means that a tool did run in another version. */
const UNRECORDED_WORK: Gap[] = ['file-tools', 'broad-folder', 'large-folder', 'remote', 'slow', 'cut-short']

/** The work that removals and redos have dropped from a history since its model last answered. */
async function droppedWork({ host, store }: Plugin, { id, events }: SessionLog): Promise<FilePoint[]> {
  const answeredAt = lastRepliedAt(events) ?? 0
  const points: FilePoint[] = []
  const newest = store.journal.versionToBe(id)
  for (const made of [...(newest ? [newest] : []), ...store.conversations.leadingTo(newest?.source ?? id)]) {
    if (made.message.time < answeredAt) break
    if (made.kind !== 'remove' && made.kind !== 'redo') continue
    const [before, after] = await Promise.all(
      [made.source, made.session].map(each => host.readLog(each).catch(() => undefined)),
    )
    if (before && after) points.push(pointOfRewrite(before.events, after.events))
  }
  return points
}

export async function fileFacts(plugin: Plugin, version: SessionLog): Promise<Fact[]> {
  const planAt = (point: FilePoint): Promise<FilePlan> => plugin.files.plan(version.id, point, TIMEOUT_MS)
  const [plan, dropped] = await Promise.all([
    planAt({ kind: 'after', messageIds: markedIn(skim(version.events)) }),
    droppedWork(plugin, version).then(points => Promise.all(points.map(planAt))),
  ])
  const plans = [plan, ...dropped]
  const files = new Map(plans.flatMap(each => each.files).map(file => [file.path, file]))
  const { branch, commits = [], commitCount = 0 } = plan.git ?? {}
  const facts: Omit<Fact, 'since'>[] = [
    ...[...files.values()].map(({ path, difference }) => ({ kind: `file-${difference}` as const, name: path })),
    ...commits.map(({ id, subject }) => ({ kind: 'commit' as const, name: `${id} ${subject}` })),
  ]
  if (commitCount > commits.length) facts.push({ kind: 'more-commits', name: String(commitCount - commits.length) })
  if (branch) facts.push({ kind: 'branch', name: branch.now })
  if (plans.some(({ gaps }) => gaps.some(gap => UNRECORDED_WORK.includes(gap))))
    facts.push({ kind: 'files-unrecorded' })
  const since = skim(version.events).findLast(isTyped)?.seq ?? 0
  return facts.map(fact => ({ ...fact, since }))
}
