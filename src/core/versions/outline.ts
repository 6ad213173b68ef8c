// A conversation's versions as the rows of a tree.
import type { Version, VersionTree } from './tree.ts'

export interface OutlineRow {
  version: Version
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

/** Every version that can be opened, each followed by the versions of later messages that continue it. */
export function outlineOf(tree: VersionTree, currentSession: string): OutlineRow[] {
  const versions = [...tree.versions.values()]
  const byOwner = Map.groupBy(versions, version => version.owner)

  /** The versions that a session holds before a position, last first. */
  function* heldBy(session: string, before: number): Generator<Version, undefined> {
    for (let at: string | undefined = session, end = before; at !== undefined;) {
      yield* (byOwner.get(at) ?? [])
        .filter(version => version.position < end)
        .sort((one, other) => other.position - one.position)
      const edit = tree.lineage.editThatMade(at)
      end = Math.min(end, edit?.position ?? 0)
      at = edit?.source
    }
  }

  const current = new Set(heldBy(currentSession, Infinity))
  const originals = versions.filter(version => version.siblings[0] === version)
  const following = Map.groupBy(originals, ({ owner, position }) => heldBy(owner, position).next().value)
  const rowsUnder = (parent: Version | undefined, depth: number): OutlineRow[] =>
    (following.get(parent) ?? []).flatMap(({ id }) =>
      tree.versionsOf(id).map((version, index, siblings) => ({
        version,
        depth,
        number: index + 1,
        of: siblings.length,
        session: tree.destinationOf(version) ?? version.owner,
        current: current.has(version),
      })),
    )

  const rows: OutlineRow[] = []
  const stack = rowsUnder(undefined, 0).reverse()
  for (let row = stack.pop(); row; row = stack.pop()) {
    rows.push(row)
    stack.push(...rowsUnder(row.version, row.depth + 1).reverse())
  }
  return rows
}
