// The versions of a conversation's messages as a tree. Each session is the path from the top to one of its leaves.
import { messageIdOf, type MessageFacts, type Version } from './version.ts'

export interface MessageVersion extends MessageFacts {
  position: number
  /** How it was made, and what sets a rewrite apart. An original has neither. */
  kind?: Version['kind']
  detail?: string
  /** The id of the message that its own work answers. For a redo, that comes after the one that has the arrows. */
  answers: string
  /** Its place in the order in which the conversation's versions were made. */
  order: number
  fork: Fork
}

/** A message that has versions. */
interface Fork {
  /** The original first, then by age. */
  versions: MessageVersion[]
  /** The nearest earlier message with versions, in the version that leads here. */
  parent: MessageVersion | undefined
}

/** When a session was last prompted, or undefined if it has been deleted. */
export type PromptedAt = (session: string) => number | undefined

export class VersionTree {
  /** By message id. */
  readonly versions = new Map<string, MessageVersion>()
  /** Sessions that hold a version agree up to the next fork, so each version leads to at most one. */
  readonly #forkAfter = new Map<MessageVersion | undefined, Fork>()
  /** By session. */
  readonly #leaves = new Map<string, MessageVersion>()
  /** By session and message id, since every row of a chat asks. */
  readonly #held = new Map<string, Map<string, MessageVersion>>()
  readonly #destinations = new Map<MessageVersion, string>()
  readonly #hidden: ReadonlySet<string>

  /** `versions` are in the order in which they were made. `hidden` are message ids. */
  constructor(versions: readonly Version[], promptedAt: PromptedAt, hidden: readonly string[] = []) {
    this.#hidden = new Set(hidden)
    for (const version of versions) {
      const { fork } = this.versions.get(version.replaced.id) ?? this.#addOriginal(version)
      const { message, kind, detail, sent } = version
      this.#leaves.set(
        version.session,
        this.#add({ ...message, kind, detail }, version.position, fork, kind === 'redo' ? sent : undefined),
      )
    }

    const lastPromptedFirst = [...this.#leaves.keys()]
      .map(session => ({ session, at: promptedAt(session) ?? -1 }))
      .filter(({ at }) => at >= 0)
      .sort((one, other) => one.at - other.at)
      .reverse()
    // An earlier message leads into a hidden version only if it leads nowhere else.
    const fromHidden: [MessageVersion, string][] = []
    for (const { session } of lastPromptedFirst) {
      const stop = this.#leadTo(session, this.#leaves.get(session))
      if (stop) fromHidden.push([stop, session])
    }
    for (const [version, session] of fromHidden) {
      const stop = this.#leadTo(session, version.fork.parent)
      if (stop) fromHidden.push([stop, session])
    }
  }

  isHidden(version: MessageVersion): boolean {
    return this.#hidden.has(version.id)
  }

  /** The versions that a session holds, the last message's first. */
  *heldBy(session: string): Generator<MessageVersion> {
    for (let version = this.#leaves.get(session); version; version = version.fork.parent) yield version
  }

  /** Which version of a message a session holds. Undefined if the message has no others after that history. */
  versionIn(session: string, messageId: string): MessageVersion | undefined {
    const held = this.#held.get(session) ?? new Map([...this.heldBy(session)].map(each => [messageIdOf(each.id), each]))
    this.#held.set(session, held)
    return held.get(messageId)
  }

  /** A version and those of its siblings that can be opened and are not hidden. Empty for an unknown id. */
  versionsOf(messageId: string): MessageVersion[] {
    const all = this.#openable(this.versions.get(messageId)?.fork)
    return all.filter(version => version.id === messageId || !this.isHidden(version))
  }

  /** Those of the next message that has versions, or with no `version`, of the first. Hidden ones too. */
  versionsAfter(version: MessageVersion | undefined): MessageVersion[] {
    return this.#openable(this.#forkAfter.get(version))
  }

  /** The session to open for a version: the last one prompted among those that hold it, so its later turns are there. */
  destinationOf(version: MessageVersion): string | undefined {
    return this.#destinations.get(version)
  }

  /** Gives a session to the versions from `start` up that have none. It stops after a hidden one, and gives that. */
  #leadTo(session: string, start: MessageVersion | undefined): MessageVersion | undefined {
    for (let version = start; version && !this.#destinations.has(version); version = version.fork.parent) {
      this.#destinations.set(version, session)
      if (this.isHidden(version)) return version
    }
    return undefined
  }

  #openable(fork: Fork | undefined): MessageVersion[] {
    return fork?.versions.filter(version => this.#destinations.has(version)) ?? []
  }

  #add(
    facts: Omit<MessageVersion, 'position' | 'order' | 'fork' | 'answers'>,
    position: number,
    fork: Fork,
    answers: string = messageIdOf(facts.id),
  ): MessageVersion {
    const version = { ...facts, answers, position, order: this.versions.size, fork }
    fork.versions.push(version)
    this.versions.set(facts.id, version)
    return version
  }

  /** A message's first edit puts a fork between the version before it and whatever followed that. */
  #addOriginal({ source, replaced, position, after }: Version): MessageVersion {
    const parent = after === undefined ? undefined : this.versions.get(after)
    const below = this.#forkAfter.get(parent)
    const original = this.#add(replaced, position, { versions: [], parent })
    this.#forkAfter.set(parent, original.fork)
    if (below) {
      below.parent = original
      this.#forkAfter.set(original, below)
    } else {
      this.#leaves.set(source, original)
    }
    return original
  }
}
