// A conversation's versions as the rows of a tree.
import type { MessageVersion, VersionTree } from './tree.ts'

export interface OutlineRow {
  version: MessageVersion
  /** How many edited messages come before it. */
  depth: number
  /** Its place among the versions of its message, from 1, and how many those are. */
  number: number
  of: number
  /** The session to open for it. */
  session: string
  /** Whether the session that was asked about holds it. */
  current: boolean
}

/**
 * Every version that can be opened, each followed by the versions of later messages that continue it. A hidden one is
 * left out unless the session holds it, and what continues it comes after its siblings.
 */
export function outlineOf(tree: VersionTree, currentSession: string, withHidden: boolean = false): OutlineRow[] {
  const current = new Set(tree.heldBy(currentSession))
  const isShown = (version: MessageVersion): boolean => withHidden || !tree.isHidden(version) || current.has(version)

  function rowsUnder(parent: MessageVersion | undefined, depth: number): OutlineRow[] {
    const parents = [parent]
    for (const each of parents) parents.push(...tree.versionsAfter(each).filter(version => !isShown(version)))
    return parents.flatMap(each =>
      tree
        .versionsAfter(each)
        .filter(isShown)
        .map((version, index, siblings) => ({
          version,
          depth,
          number: index + 1,
          of: siblings.length,
          session: tree.destinationOf(version) ?? currentSession,
          current: current.has(version),
        })),
    )
  }

  const rows: OutlineRow[] = []
  const stack = rowsUnder(undefined, 0).reverse()
  for (let row = stack.pop(); row; row = stack.pop()) {
    rows.push(row)
    stack.push(...rowsUnder(row.version, row.depth + 1).reverse())
  }
  return rows
}
