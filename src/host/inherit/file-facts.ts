// What a version's model is told of files: which differ from its history, and what was committed since.
import type { Gap } from '../../core/files/types.ts'
import { isTyped, skim } from '../../core/log/log.ts'
import type { Fact } from '../../core/note.ts'
import type { SessionLog } from '../dsh/port.ts'
import type { Plugin } from '../plugin.ts'

/** The turn waits for this. */
const TIMEOUT_MS = 5000

/** Each of these means that a tool did run in another version. */
const UNRECORDED_WORK: Gap[] = ['file-tools', 'broad-folder', 'large-folder', 'remote', 'slow', 'cut-short']

export async function fileFacts({ files }: Plugin, version: SessionLog): Promise<Fact[]> {
  const typed = skim(version.events).filter(isTyped)
  const plan = await files.plan(version.id, { kind: 'after', messageIds: typed.map(({ data }) => data.id) }, TIMEOUT_MS)
  const { branch, commits = [], commitCount = 0 } = plan.git ?? {}
  const facts: Omit<Fact, 'since'>[] = [
    ...plan.files.map(({ path, difference }) => ({ kind: `file-${difference}` as const, name: path })),
    ...commits.map(({ id, subject }) => ({ kind: 'commit' as const, name: `${id} ${subject}` })),
  ]
  if (commitCount > commits.length) facts.push({ kind: 'more-commits', name: String(commitCount - commits.length) })
  if (branch) facts.push({ kind: 'branch', name: branch.now })
  if (plan.gaps.some(gap => UNRECORDED_WORK.includes(gap))) facts.push({ kind: 'files-unrecorded' })
  return facts.map(fact => ({ ...fact, since: typed.at(-1)?.seq ?? 0 }))
}
