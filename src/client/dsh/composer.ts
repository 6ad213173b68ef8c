// A session's composer. DSH keeps its text in the page, and saves a copy only while the session is on screen.
import type { Line } from './line.ts'
import { readSaved, writeSaved } from './local-storage.ts'
import type { Composer } from './port.ts'
import { inputOf, type Context } from './services.ts'

export const COMPOSER_SEAT = '[data-composer-seat]'

export interface Composers {
  of(sessionId: string): Composer
  /** Call it once DSH has given the composer on screen its saved text back. */
  noteShown(sessionId: string): void
}

export function createComposers(ctx: Context, line: () => Line, shown: () => string | undefined): Composers {
  /** Only these have had their saved text put into the page. */
  const seen = new Set<string>()
  /** Text that was cleared off screen. The page may still have its own copy of the saved one, and bring that back. */
  const cleared = new Map<string, string>()

  function of(sessionId: string): Composer {
    const key = line().composerKey(sessionId)
    const input = seen.has(sessionId) ? inputOf(ctx, sessionId) : undefined

    function savedText(): string {
      const { draft = '' } = readSaved<{ draft: string | { text: string } }>(key)
      return typeof draft === 'string' ? draft : draft.text
    }

    /** A mention's chip shows only a label. Its clipboard form is what DSH saves, and keeps the reference. */
    function text(): string {
      if (!input) return savedText()
      const { draft, occurrences = [] } = input.state.getSnapshot()
      const typed = occurrences.reduceRight(
        (result, { offset, length, clipboardText }) =>
          result.slice(0, offset) + clipboardText + result.slice(offset + length),
        draft,
      )
      // Another tab may have typed there since.
      return typed || (shown() === sessionId ? '' : savedText())
    }

    return {
      text,
      appendText: more => input?.setDraft([text(), more].filter(Boolean).join('\n\n')),
      moveAttachmentsTo: to => line().moveAttachments(sessionId, to),
      addImages: files => line().addImages(sessionId, files),

      clearText() {
        const gone = text()
        if (shown() !== sessionId) cleared.set(sessionId, gone)
        if (savedText() === gone) writeSaved(key, { ...readSaved(key), draft: '' })
        input?.setDraft('')
      },
    }
  }

  return {
    of,
    noteShown(sessionId) {
      seen.add(sessionId)
      const input = inputOf(ctx, sessionId)
      if (input?.state.getSnapshot().draft === cleared.get(sessionId)) input?.setDraft('')
      cleared.delete(sessionId)
    },
  }
}

export function blockComposer(): () => void {
  const seat = document.querySelector(COMPOSER_SEAT)
  seat?.setAttribute('inert', '')
  return () => seat?.removeAttribute('inert')
}
