// What the browser keeps, in format 2. Changing a shape here needs a migration.
import type { Handback } from '../../../core/replies.ts'
import type { Chips } from '../../dsh/port.ts'
import type { Changes } from '../changes.ts'

/** Never changed: typing replaces it with another. So two tabs that go on from one draft end with two. */
export interface Draft {
  /** Also the id of the request that sends it, so it cannot make two versions. */
  id: string
  session: string
  messageId: string
  /** The tab that wrote it, and when. */
  tab: string
  time: number
  changes: Changes
}

export interface ComposerText {
  text: string
  chips?: Chips
}

/** `session` is any version of the conversation that it is meant for. */
export type OutboxEntry = { id: string; session: string } & (ComposerText | { handbacks: Handback[] })

export interface DraftChange {
  remove?: string
  put?: Draft
}

/** Shared by the tabs of one browser. Where the browser will not save, things last as long as the page. */
export interface Saved {
  /** The same after a reload, and another in a duplicated tab. */
  tab: string
  drafts: {
    all(): Promise<Draft[]>
    change(change: DraftChange): Promise<void>
    /** Hears the changes of other tabs, until the calling Solid scope ends. */
    onChange(listener: (change: DraftChange) => void): void
  }
  /** Synchronous, so that nothing can come between saving a text and emptying its composer. */
  outbox: {
    all(): OutboxEntry[]
    get(id: string): OutboxEntry | undefined
    put(entry: OutboxEntry): void
    remove(id: string): void
  }
}
