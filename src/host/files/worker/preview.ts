// What a restore to a point would do. It changes nothing.
import type { Disk, Item } from '../../../core/files/moves.ts'
import { overlap, relativeTo } from '../../../core/files/paths.ts'
import { defaultSelection, differenceOf, planRestore } from '../../../core/files/plan.ts'
import { keyOf } from '../../../core/files/state.ts'
import type { FilePlan, FilePoint, GitFacts, RestoreObstacle } from '../../../core/files/types.ts'
import { hashOf, realFolder, sight } from './disk.ts'
import { gitSince, isMerging } from './git.ts'
import { diskNow } from './look.ts'
import { spanOf, type Scope, type Span } from './points.ts'
import type { FileStore } from './store.ts'

export interface Question extends Scope {
  point: FilePoint
  /** The folders in which an agent has a turn running. */
  busyFolders: readonly string[]
}

export interface Preview {
  plan: FilePlan
  items: Item[]
  disk: Disk
  /** The name under which the user sees a path. */
  shown(path: string): string
}

/** The first folder that a conversation worked in. Paths are shown relative to it, in every plan alike. */
export const folderOf = ({ journal }: FileStore, { sessionIds }: Scope): string | undefined =>
  journal.firstRoot(sessionIds)

export const namer =
  (folder: string | undefined) =>
  (path: string): string =>
    folder ? relativeTo(folder, path) : path

/** What was ticked on one git branch is not ticked on another. */
export const tokenOf = ({ now, target }: Item, git: GitFacts | undefined): string =>
  hashOf([keyOf(now), keyOf(target), git?.branch?.now].join('\0')).slice(0, 16)

export async function gitFactsOf(store: FileStore, question: Question): Promise<GitFacts | undefined> {
  const { anchor } = spanOf(store.journal, question, question.point)
  return anchor?.root && anchor.head ? gitSince(anchor.root, JSON.parse(anchor.head)) : undefined
}

/** `ignored` are the sessions whose calls are no obstacle. */
export function obstacleTo(
  { journal }: FileStore,
  roots: readonly string[],
  busyFolders: readonly string[],
  ignored: readonly string[] = [],
): RestoreObstacle | undefined {
  const busy = busyFolders.filter(folder => typeof sight(`${folder}/.`) === 'object').map(realFolder)
  const isBusy = (root: string): boolean =>
    busy.some(folder => overlap(folder, root)) ||
    journal.writersIn(root).some(mark => !ignored.includes(mark.sessionId))
  const distinct = [...new Set(roots)]
  if (distinct.some(isBusy)) return 'working'
  return distinct.some(isMerging) ? 'merging' : undefined
}

export function preview(store: FileStore, question: Question, git: GitFacts | undefined): Preview {
  const span: Span = spanOf(store.journal, question, question.point)
  const disk = diskNow(store)
  const items = planRestore(store.journal.changesOf(span.marks), disk)
  const selected = git?.branch ? new Set() : defaultSelection(items, disk)
  const folder = folderOf(store, question)
  const shown = namer(folder)
  const files = items
    .filter(item => !item.implied)
    .map(item => ({
      path: shown(item.path),
      token: tokenOf(item, git),
      difference: differenceOf(item.target, item.now),
      isFolder: [item.now.kind, item.target.kind].includes('folder'),
      verdict: item.verdict,
      blocker: item.blocker,
      duringCommand: item.duringCommand,
      selected: selected.has(item.path),
    }))
  const roots = items.map(item => item.root)
  const obstacle = obstacleTo(store, roots, question.busyFolders, question.sessionIds)
  return { plan: { point: question.point, folder, files, gaps: span.gaps, git, obstacle }, items, disk, shown }
}
