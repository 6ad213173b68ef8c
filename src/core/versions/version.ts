// What is stored of a version. Only the plugin's own operations link sessions; a fork by the user does not.

export const REWRITE_KINDS = ['correct', 'remove', 'redo'] as const

export type RewriteKind = (typeof REWRITE_KINDS)[number]

export const isRewrite = (kind: string | undefined): kind is RewriteKind => REWRITE_KINDS.some(each => each === kind)

/** What lists show of a message, so that drawing them reads no log. */
export interface MessageFacts {
  /** Unique in the conversation's tree. `messageIdOf` gives the message's id in the transcript. */
  id: string
  excerpt: string
  model: string
  time: number
}

/** `session` holds what `source` held before `replaced`, and then `message` in its place. */
export interface Version {
  session: string
  source: string
  kind: 'edit' | 'retry' | RewriteKind
  /** What sets a rewrite apart: the start of the corrected text, that of the removed prompt, or the step and the guidance. */
  detail?: string
  replaced: MessageFacts
  message: MessageFacts
  /** The nearest message before `replaced` that had versions when this one was made. It places it in the tree. */
  after?: string
  /** How many typed messages came before it. For labels only. */
  position: number
  requestId: string
  /** The id of the message that its first turn was started with. Absent if nothing ran. */
  sent?: string
}

/** What the user has said of a version of a message. */
export interface Label {
  name?: string
  hidden?: boolean
}

export const MAX_NAME_LENGTH = 120

export const hiddenIn = (labels: Record<string, Label>): string[] =>
  Object.keys(labels).filter(id => labels[id]?.hidden)

const IN_SESSION = '@in:'

/** For a message that is in the tree once more, because a rewrite put another history before or after it. */
export const versionIdOf = (messageId: string, session: string): string => messageId + IN_SESSION + session

export const messageIdOf = (versionId: string): string => versionId.split(IN_SESSION)[0] ?? versionId

/** By id, the version that each one goes back to, by way of those that `counts`. `versions` are oldest first. */
export function originsOf(
  versions: readonly Version[],
  counts: (version: Version) => boolean = () => true,
): Map<string, string> {
  const origins = new Map<string, string>()
  for (const { message, replaced } of versions.filter(counts))
    origins.set(message.id, origins.get(replaced.id) ?? replaced.id)
  return origins
}
