// Which sessions make up a conversation. Only the plugin's own edits link sessions; a fork by the user does not.

/** What lists show of a message, so that drawing them reads no log. */
export interface MessageFacts {
  id: string
  excerpt: string
  model: string
  time: number
}

/** `session` holds what `source` held before the message at `position`, and then `message` in place of `replaced`. */
export interface Edit {
  session: string
  source: string
  position: number
  replaced: MessageFacts
  message: MessageFacts
  requestId: string
}

export class Lineage {
  readonly #madeBy = new Map<string, Edit>()
  readonly #madeFrom = new Map<string, Edit[]>()

  constructor(edits: Iterable<Edit> = []) {
    for (const edit of edits) this.add(edit)
  }

  /** Refuses a link that would make a loop or a second parent, which only a damaged store can hold. */
  add(edit: Edit): boolean {
    const loops =
      edit.source === edit.session || (this.#madeFrom.has(edit.session) && this.rootOf(edit.source) === edit.session)
    if (loops || this.#madeBy.has(edit.session)) return false
    this.#madeBy.set(edit.session, edit)
    this.#madeFrom.set(edit.source, [...this.editsFrom(edit.source), edit])
    return true
  }

  has(session: string): boolean {
    return this.#madeBy.has(session) || this.#madeFrom.has(session)
  }

  editThatMade(session: string): Edit | undefined {
    return this.#madeBy.get(session)
  }

  editsFrom(session: string): readonly Edit[] {
    return this.#madeFrom.get(session) ?? []
  }

  /** The conversation's first session, which also names the conversation. */
  rootOf(session: string): string {
    let root = session
    for (let edit = this.#madeBy.get(root); edit; edit = this.#madeBy.get(root)) root = edit.source
    return root
  }

  /** The edits of a session's conversation, each after the one that made its source. */
  editsOf(session: string): Edit[] {
    const edits = [...this.editsFrom(this.rootOf(session))]
    for (const edit of edits) edits.push(...this.editsFrom(edit.session))
    return edits
  }

  sessionsOf(session: string): string[] {
    return [this.rootOf(session), ...this.editsOf(session).map(edit => edit.session)]
  }
}
