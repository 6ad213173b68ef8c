// What is stored of a version. Only the plugin's own operations link sessions; a fork by the user does not.

/** What lists show of a message, so that drawing them reads no log. */
export interface MessageFacts {
  id: string
  excerpt: string
  model: string
  time: number
}

/** `session` holds what `source` held before `replaced`, and then `message` in its place. */
export interface Version {
  session: string
  source: string
  kind: 'edit' | 'retry'
  replaced: MessageFacts
  message: MessageFacts
  /** The nearest message before `replaced` that had versions when this one was made. It places it in the tree. */
  after?: string
  /** How many typed messages came before it. For labels only. */
  position: number
  requestId: string
}

/** What the user has said of a version of a message. */
export interface Label {
  name?: string
  hidden?: boolean
}

export const MAX_NAME_LENGTH = 120

export const hiddenIn = (labels: Record<string, Label>): string[] =>
  Object.keys(labels).filter(id => labels[id]?.hidden)
