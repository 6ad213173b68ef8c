// The versions of a conversation's messages, derived from its edits.
import { Lineage, type Edit, type MessageFacts } from '../lineage.ts'

export interface Version extends MessageFacts {
  position: number
  /** The session in which it was sent. Others may have inherited it. */
  owner: string
  /** The versions of the same message, itself included: the original, then the edits by age. */
  siblings: Version[]
}

/** When a session was last prompted, or undefined if it has been deleted. */
export type PromptedAt = (session: string) => number | undefined

export class VersionTree {
  readonly lineage: Lineage
  readonly #promptedAt: PromptedAt
  /** By message id. */
  readonly versions = new Map<string, Version>()

  /** `edits` are in the order of `Lineage.editsOf`. */
  constructor(edits: readonly Edit[], promptedAt: PromptedAt) {
    this.lineage = new Lineage(edits)
    this.#promptedAt = promptedAt
    for (const { session, source, position, replaced, message } of edits) {
      const { siblings } =
        this.versions.get(replaced.id) ?? this.#add(replaced, position, this.#ownerOf(source, position), [])
      this.#add(message, position, session, siblings)
    }
  }

  /** The versions of a message that can still be opened. Empty for a message that was never edited. */
  versionsOf(messageId: string): Version[] {
    return this.versions.get(messageId)?.siblings.filter(version => this.#survives(version)) ?? []
  }

  /** The session to open for a version: the last one prompted among those that hold it, so its later turns are there. */
  destinationOf(version: Version): string | undefined {
    const holders = [version.owner]
    let best: { session: string; at: number } | undefined
    for (const session of holders) {
      const at = this.#promptedAt(session)
      if (at !== undefined && (!best || at >= best.at)) best = { session, at }
      for (const edit of this.lineage.editsFrom(session)) {
        if (edit.position > version.position) holders.push(edit.session)
      }
    }
    return best?.session
  }

  #survives(version: Version): boolean {
    return this.#promptedAt(version.owner) !== undefined || this.destinationOf(version) !== undefined
  }

  #add(facts: MessageFacts, position: number, owner: string, siblings: Version[]): Version {
    const version = { ...facts, position, owner, siblings }
    siblings.splice(Math.max(1, siblings.findLastIndex(other => other.time <= facts.time) + 1), 0, version)
    this.versions.set(facts.id, version)
    return version
  }

  #ownerOf(session: string, position: number): string {
    let owner = session
    let edit = this.lineage.editThatMade(owner)
    while (edit && edit.position > position) {
      owner = edit.source
      edit = this.lineage.editThatMade(owner)
    }
    return owner
  }
}
