// What the user typed and has not sent, on its way to the composer of the version that they end on: the text of a
// composer that they left, and messages that the host hands back. Each is saved here before its source lets go of it.
import { createSignal, onCleanup, untrack, type Accessor } from 'solid-js'
import { isAttachment, textOf } from '../../core/log/content.ts'
import type { Handback } from '../../core/replies.ts'
import type { Composer, Page } from '../dsh/port.ts'
import type { Ask } from './ask.ts'
import type { Conversation } from './conversation.ts'
import { newId } from './new-id.ts'
import type { Notices } from './notices.ts'
import type { ComposerText, OutboxEntry, Saved } from './saved/format.ts'

export interface Outbox {
  /** Changes when there may be more to deliver. */
  pending: Accessor<unknown>
  /** Empties a version's composer into the outbox. */
  packComposer(sessionId: string): void
  /** The same for every archived version of the conversation, where nobody would see what it holds. */
  packArchived(): void
  packHandbacks(sessionId: string, handbacks: readonly Handback[]): void
  /** Gives the composer on screen what is meant for its conversation. */
  deliver(sessionId: string): void
  /** Takes on the entries of other tabs, which may have been closed. */
  adoptAll(): void
}

interface Needs {
  page: Page
  ask: Ask
  saved: Saved
  conversation: Conversation
  notices: Notices
}

/** Whether `text` has all of `part`, from one blank line to another. */
const holds = (text: string, part: string): boolean => `\n\n${text}\n\n`.includes(`\n\n${part}\n\n`)

/** DSH shares a saved composer between tabs, so another tab may have brought this text already, or a part of it. */
function merge(composer: Composer, { text, chips }: ComposerText): void {
  const present = composer.text()
  if (holds(present, text)) return
  if (present !== '' && holds(text, present)) composer.clearText()
  composer.appendText(text, chips)
}

export function createOutbox({ page, ask, saved: { outbox }, conversation, notices }: Needs): Outbox {
  /** The ids of the entries that this tab delivers. Another tab's text belongs in that tab. */
  const [own, setOwn] = createSignal(new Set<string>(), { equals: false })
  /** A composer's attachments live only in the page. They stay where they are, with that session held, until delivery. */
  const leftComposers = new Map<string, () => void>()
  onCleanup(() => leftComposers.forEach(release => release()))
  /** The sessions that this page has shown since it last emptied them. Only those can hold attachments. */
  const visited = new Set<string>()
  /** By entry: the handbacks that the host has given to it, or null while it is being asked. */
  const granted = new Map<string, Handback[] | null>()
  const packedHandbacks = new Set<string>()

  function add(entry: OutboxEntry): void {
    outbox.put(entry)
    setOwn(ids => ids.add(entry.id))
  }

  function packText(session: string): void {
    const composer = page.composer(session)
    const text = composer.text()
    if (text === '') return
    add({ id: newId(), session, text, chips: composer.chips() })
    composer.clearText()
  }

  function packComposer(sessionId: string): void {
    if (!leftComposers.has(sessionId)) leftComposers.set(sessionId, page.hold(sessionId))
    visited.delete(sessionId)
    packText(sessionId)
  }

  /** The entry is the taker, so whichever page finishes this gets the same answer. */
  async function take(id: string, handbacks: Handback[]): Promise<void> {
    granted.set(id, null)
    const result = await ask('takeHandbacks', { ids: handbacks.map(each => each.id), taker: id }, () => true)
    if (!result.ok) return void granted.delete(id)
    granted.set(
      id,
      handbacks.filter(each => result.value.includes(each.id)),
    )
    setOwn(ids => ids)
  }

  async function reattach(sessionId: string, handbacks: Handback[]): Promise<void> {
    const lost: string[] = []
    for (const { session, content } of handbacks) {
      for (const block of content.filter(isAttachment)) {
        const image = block.type === 'image' && (await page.readImage(session, block))
        if (!image || !page.composer(sessionId).addImages([image])) lost.push(block.attachment.name ?? block.type)
      }
    }
    if (lost.length > 0) notices.show('queuedAttachments', lost.join(', '))
  }

  /** An edit's own message comes back too, if its version was stopped before its first step. */
  const wasEdited = (messageId: string): boolean | undefined =>
    conversation.known()?.versions.some(({ message }) => message.id === messageId)

  function deliverEntry(sessionId: string, entry: OutboxEntry): void {
    const composer = page.composer(sessionId)
    if ('text' in entry) merge(composer, entry)
    else {
      const handbacks = granted.get(entry.id)
      if (handbacks === undefined) page.watch(take(entry.id, entry.handbacks))
      if (!handbacks) return
      for (const { content } of handbacks) composer.appendText(textOf(content))
      for (const { id } of handbacks) notices.show(wasEdited(id) ? 'messageReturned' : 'queueReturned')
      page.watch(reattach(sessionId, handbacks))
    }
    outbox.remove(entry.id)
    untrack(own).delete(entry.id)
  }

  return {
    pending: own,
    adoptAll: () => void setOwn(new Set(outbox.all().map(entry => entry.id))),
    packComposer,

    packArchived() {
      for (const session of [...conversation.sessions()].filter(page.isArchived)) {
        if (visited.has(session)) packComposer(session)
        else packText(session)
      }
    },

    packHandbacks(session, all) {
      const handbacks = all.filter(({ id }) => !packedHandbacks.has(id))
      for (const { id } of handbacks) packedHandbacks.add(id)
      if (handbacks.length > 0) add({ id: newId(), session, handbacks })
    },

    deliver(sessionId) {
      visited.add(sessionId)
      for (const [left, release] of leftComposers) {
        if (!conversation.holds(left)) continue
        if (left !== sessionId && !page.composer(left).moveAttachmentsTo(sessionId)) notices.show('attachmentsStayed')
        leftComposers.delete(left)
        release()
      }
      for (const id of untrack(own)) {
        const entry = outbox.get(id)
        if (entry && conversation.holds(entry.session)) deliverEntry(sessionId, entry)
      }
    },
  }
}
