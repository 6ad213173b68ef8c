// The drafts of all messages. They outlast the editor and the page, and every tab of the browser sees them.
import { createSignal, type Accessor } from 'solid-js'
import { hasAny, type Changes } from './changes.ts'
import type { Conversation } from './conversation.ts'
import { newId } from './new-id.ts'
import { reportUnsaved } from './saved/browser.ts'
import type { Draft, DraftChange, Saved } from './saved/format.ts'

export interface Drafts {
  loaded: Promise<void>
  all: Accessor<Draft[]>
  /**
   * This tab's own, or else the newest. A draft follows its message into every version that inherits it, but not into
   * the user's own fork.
   */
  of(sessionId: string, messageId: string): Draft | undefined
  isOwn(draft: Draft): boolean
  /** One with no changes. Those are never saved. */
  blank(sessionId: string, messageId: string): Draft
  /** Puts a new draft, with these changes, in the place of an old one. */
  revise(old: Draft, changes: Changes): Draft
  save(draft: Draft): void
  remove(draft: Draft): void
}

export function createDrafts(saved: Saved, conversation: Conversation, imported: Promise<void>): Drafts {
  const [all, setAll] = createSignal<Draft[]>([])
  const apply = ({ remove, put }: DraftChange): void =>
    void setAll(drafts => [...drafts.filter(({ id }) => id !== remove && id !== put?.id), ...(put ? [put] : [])])

  const loaded = imported.then(saved.drafts.all).then(drafts => void setAll(drafts), reportUnsaved)
  saved.drafts.onChange(change => void loaded.then(() => apply(change)))

  function change(remove: Draft | undefined, put: Draft | undefined): void {
    const both = { remove: remove?.id, put: put && hasAny(put.changes) ? put : undefined }
    saved.drafts.change(both).catch(reportUnsaved)
    apply(both)
  }

  const isOwn = (draft: Draft): boolean => draft.tab === saved.tab
  const draftOf = (session: string, messageId: string, changes: Changes): Draft => ({
    id: newId(),
    session,
    messageId,
    tab: saved.tab,
    time: Date.now(),
    changes,
  })

  return {
    loaded,
    all,
    isOwn,
    blank: (sessionId, messageId) => draftOf(sessionId, messageId, {}),
    save: draft => change(undefined, draft),
    remove: draft => change(draft, undefined),

    of(sessionId, messageId) {
      const isHere = ({ session }: Draft): boolean =>
        session === sessionId || (conversation.holds(sessionId) && conversation.holds(session))
      const newestFirst = all()
        .filter(draft => draft.messageId === messageId && isHere(draft))
        .sort((one, other) => other.time - one.time)
      return newestFirst.find(isOwn) ?? newestFirst[0]
    },

    revise(old, changes) {
      const draft = draftOf(old.session, old.messageId, changes)
      change(old, draft)
      return draft
    },
  }
}
