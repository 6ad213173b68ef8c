// Joins the parts of the browser's state. Views get the parts that they need.
import { createEffect, createMemo, on } from 'solid-js'
import type { Page } from '../dsh/port.ts'
import { createAsk, type Ask } from './ask.ts'
import { createConversation, type Conversation } from './conversation.ts'
import { createDrafts } from './drafts.ts'
import { createEditing, type Editing } from './editing.ts'
import { createFiles, type Files } from './files.ts'
import { createNavigation, type Navigation } from './navigation.ts'
import { createNotices, type Notices } from './notices.ts'
import { createOutbox } from './outbox.ts'
import type { Saved } from './saved/format.ts'
import { createSending, type Sending } from './sending.ts'
import { createSettings, type Settings } from './settings.ts'

export interface State {
  page: Page
  ask: Ask
  notices: Notices
  settings: Settings
  conversation: Conversation
  navigation: Navigation
  sending: Sending
  editing: Editing
  files: Files
  /** What the browser had saved has been read back. */
  loaded: Promise<void>
}

/** `imported` resolves once `saved` holds what an earlier release had kept. */
export function createState(page: Page, saved: Saved, imported: Promise<void>): State {
  const ask = createAsk(page)
  const notices = createNotices()
  const settings = createSettings(ask)
  const conversation = createConversation({ page, ask, settings })
  const drafts = createDrafts(saved, conversation, imported)
  const outbox = createOutbox({ page, ask, saved, conversation, notices })
  const navigation = createNavigation({ page, ask, conversation, notices, packComposer: outbox.packComposer })
  const sending = createSending({ page, ask, settings, conversation, navigation })
  const editing = createEditing({ page, ask, settings, conversation, navigation, drafts, sending, notices })

  const files = createFiles({ page, ask, conversation, sending, notices })

  /** The session on screen, once its conversation is known and the tab is not about to leave it. */
  const settledOn = createMemo(() => {
    const shown = page.shown()
    return shown && conversation.holds(shown) && !navigation.move() && !sending.in(shown) ? shown : undefined
  })
  createEffect(on(settledOn, shown => shown && outbox.packArchived()))
  createEffect(on([settledOn, outbox.pending], ([shown]) => shown && outbox.deliver(shown)))
  createEffect(
    on([settledOn, conversation.known], ([shown, known]) => {
      // They should go to the tab that the user is looking at, and that stays.
      if (shown && known && page.isVisible() && !known.leaving.includes(shown))
        outbox.packHandbacks(shown, known.handbacks)
    }),
  )
  page.onFocus(outbox.adoptAll)

  const loaded = drafts.loaded.then(outbox.adoptAll)
  return { page, ask, notices, settings, conversation, navigation, sending, editing, files, loaded }
}
