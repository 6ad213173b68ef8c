// A session's composer. DSH keeps its text in the page, and saves a copy only while the session is on screen.
import { joinChipped, NO_CHIPS, type ChippedText } from './chips.ts'
import type { Line } from './line.ts'
import { readSaved, writeSaved } from './local-storage.ts'
import type { Composer } from './port.ts'
import { inputOf, type Context, type Input } from './services.ts'

export const COMPOSER_SEAT = '[data-composer-seat]'

export interface Composers {
  of(sessionId: string): Composer
  /** Call it once DSH has given the composer on screen its saved text back. */
  noteShown(sessionId: string): void
}

/** Where DSH cannot be given chips. One shows only a label; its clipboard form keeps the reference. */
function plainTextOf(input: Input): string {
  const { draft, occurrences = [] } = input.state.getSnapshot()
  return occurrences.reduceRight(
    (result, { offset, length, clipboardText }) =>
      result.slice(0, offset) + clipboardText + result.slice(offset + length),
    draft,
  )
}

export function createComposers(ctx: Context, line: () => Line, shown: () => string | undefined): Composers {
  /** Only these have had their saved text put into the page. */
  const seen = new Set<string>()
  /** Text that was cleared off screen. The page may still have its own copy of the saved one, and bring that back. */
  const cleared = new Map<string, string>()

  function of(sessionId: string): Composer {
    const key = line().composerKey(sessionId)
    const input = seen.has(sessionId) ? inputOf(ctx, sessionId) : undefined

    function saved(): ChippedText {
      const { draft = '' } = readSaved<{ draft: string | ChippedText }>(key)
      return typeof draft === 'string' ? { ...NO_CHIPS, text: draft } : draft
    }

    function content(): ChippedText {
      const typed = input && (input.draftSnapshot ?? { ...NO_CHIPS, text: plainTextOf(input) })
      // Off screen, another tab may have typed there since.
      return typed && (typed.text !== '' || shown() === sessionId) ? typed : saved()
    }

    return {
      text: () => content().text,
      moveAttachmentsTo: to => line().moveAttachments(sessionId, to),
      addImages: files => line().addImages(sessionId, files),

      chips() {
        const { references, quotes, command } = content()
        return references[0] || quotes?.[0] || command ? { references, quotes, command } : undefined
      },

      appendText(text, chips = NO_CHIPS) {
        const joined = joinChipped(content(), { ...chips, text })
        input?.setDraft(input.draftSnapshot ? joined : joined.text)
      },

      clearText() {
        const gone = content().text
        if (shown() !== sessionId) cleared.set(sessionId, gone)
        if (saved().text === gone) writeSaved(key, { ...readSaved(key), draft: '' })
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
