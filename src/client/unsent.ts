// Brings what the user has not sent, the composer's content and a discarded queue, to the version they end on.
import { isAttachment, textOf } from '../core/log/content.ts'
import type { Handback } from '../core/protocol.ts'
import { newId } from './api.ts'
import type { Base } from './base.ts'
import { createSavedMap } from './saved-map.ts'

export interface Unsent {
  loaded: Promise<unknown>
  /** Takes the content out of one version's composer. Its text is saved until `deliver` finds a composer for it. */
  pack(from: string, to: string): Promise<void>
  /** Gives the composer on screen the text that was packed for its conversation. */
  deliver(inThisConversation: (sessionId: string) => boolean): void
  handBack(handbacks: readonly Handback[]): Promise<void>
}

export function createUnsent({ dsh, ask, t, notices }: Base): Unsent {
  const parcels = createSavedMap<{ to: string; text: string }>('unsent')
  /** By session. DSH saves a composer only while it is on screen, so it restores text that was taken out later. */
  const staleDrafts = createSavedMap<string>('stale-drafts')
  const taken = new Set<string>()

  async function reattach(sessionId: string, { messages }: Handback): Promise<void> {
    const all = messages.flatMap(({ session, content }) =>
      content.filter(isAttachment).map(block => ({ session, block })),
    )
    const images = all.filter(({ block }) => block.type === 'image')
    const toFile = async ({ session, block }: (typeof all)[number]): Promise<File> => {
      const bytes = await (await fetch(await dsh.imageUrl(session, block))).blob()
      return new File([bytes], block.attachment.name ?? '', { type: bytes.type })
    }
    const added =
      images.length > 0 &&
      (await Promise.all(images.map(toFile)).then(
        files => dsh.composer(sessionId)?.addImages(files),
        () => false,
      ))
    const lost = all.filter(({ block }) => !added || block.type !== 'image')
    if (lost.length > 0)
      notices.show(t('queuedAttachments', lost.map(({ block }) => block.attachment.name ?? t(block.type)).join(', ')))
  }

  return {
    loaded: Promise.all([parcels.loaded, staleDrafts.loaded]),

    async pack(from, to) {
      const composer = dsh.composer(from)
      if (!composer || from === to) return
      if (!composer.moveAttachmentsTo(to)) notices.show(t('attachmentsStayed'))
      // Saved before it is cleared, and again if the user typed meanwhile.
      const id = newId()
      for (let text = ''; text !== composer.text();) {
        text = composer.text()
        await parcels.set(id, { to, text })
      }
      if (dsh.shown() !== from && composer.text()) void staleDrafts.set(from, composer.text())
      composer.clearText()
    },

    deliver(inThisConversation) {
      const sessionId = dsh.shown() ?? ''
      const composer = dsh.composer(sessionId)
      if (!composer) return
      if (composer.text() === staleDrafts.get(sessionId)) composer.clearText()
      void staleDrafts.set(sessionId, undefined)
      for (const [id, { to, text }] of parcels.entries()) {
        if (!inThisConversation(to)) continue
        // DSH may have filled it with an earlier or later state of this text: a saved draft, which tabs share.
        if (text.startsWith(composer.text())) composer.clearText()
        if (!composer.text().startsWith(text)) composer.appendText(text)
        void parcels.set(id, undefined)
      }
    },

    async handBack(handbacks) {
      const sessionId = dsh.shown() ?? ''
      for (const handback of handbacks) {
        const composer = dsh.composer(sessionId)
        if (!composer || taken.has(handback.id) || dsh.shown() !== sessionId) continue
        taken.add(handback.id)
        for (const { content } of handback.messages) composer.appendText(textOf(content))
        notices.show(t('queueReturned'))
        await Promise.all([ask('takeHandback', { id: handback.id }), reattach(sessionId, handback)])
      }
    },
  }
}
