// Where a new version goes in its conversation's tree.
import { VersionTree } from './tree.ts'
import { messageIdOf, versionIdOf, type Version } from './version.ts'

/** Its two messages still have the ids of the transcript. */
export type UnplacedVersion = Omit<Version, 'after'>

/**
 * A rewrite keeps later messages, so one message can follow several histories. It has versions of its own after each,
 * and they need ids of their own. `earlier` are the ids of the messages before the replaced one.
 */
export function place(versions: readonly Version[], version: UnplacedVersion, earlier: readonly string[]): Version {
  const { session, source, replaced, message, sent } = version
  const tree = new VersionTree(versions, () => undefined)
  const isEarlier = new Set(earlier)
  const after = [...tree.heldBy(source)].find(({ id }) => isEarlier.has(messageIdOf(id)))?.id
  const unusedId = tree.versions.has(replaced.id) ? versionIdOf(replaced.id, source) : replaced.id
  return {
    ...version,
    replaced: { ...replaced, id: tree.versionIn(source, replaced.id)?.id ?? unusedId },
    message: { ...message, id: sent === message.id ? message.id : versionIdOf(message.id, session) },
    ...(after !== undefined && { after }),
  }
}
