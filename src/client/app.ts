// Joins the controllers of the chat surfaces.
import { createEffect, on } from 'solid-js'
import type { Base } from './base.ts'
import { createEditing, type Editing } from './editor/editing.ts'
import { createUnsent } from './unsent.ts'
import { createConversation, type Conversation } from './versions/conversation.ts'
import { createTravel, type Travel } from './versions/travel.ts'

export interface App extends Base {
  conversation: Conversation
  travel: Travel
  editing: Editing
  /** Drafts and unsent text have been read back. */
  loaded: Promise<unknown>
}

export function createApp(base: Base): App {
  const unsent = createUnsent(base)
  const conversation = createConversation(base, reply => void unsent.handBack(reply.handbacks))
  const travel = createTravel(base, conversation, unsent)
  const editing = createEditing(base, conversation, travel, unsent)

  createEffect(
    on([base.dsh.shown, travel.isMoving, conversation.edits], ([shown, isMoving]) => {
      // In mid-move, the composer on screen may be the one that is being emptied.
      if (shown && !isMoving && conversation.holds(shown)) unsent.deliver(conversation.holds)
    }),
  )

  return { ...base, conversation, travel, editing, loaded: Promise.all([unsent.loaded, editing.drafts.loaded]) }
}
