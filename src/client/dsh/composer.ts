import type { Context, Input, Line } from './line.ts'
import type { Composer } from './port.ts'

/** Undefined for a session that is not loaded. */
export function composerOf(ctx: Context, line: Line, sessionId: string): Composer | undefined {
  const inputOf = (id: string): Input => {
    const binding = ctx.get('sessions').binding(id)
    return binding && ctx.get('conversation').input.for(binding.ctx)
  }
  const input = inputOf(sessionId)
  if (!input) return undefined

  /** A mention's chip shows only a label. Its clipboard form is what DSH saves, and keeps the reference. */
  function text(): string {
    const { draft, occurrences = [] } = input.state.getSnapshot()
    return occurrences.reduceRight(
      (result: string, { offset, length, clipboardText }: any) =>
        result.slice(0, offset) + clipboardText + result.slice(offset + length),
      draft,
    )
  }

  return {
    text,
    clearText: () => input.setDraft(''),
    appendText: more => input.setDraft([text(), more].filter(Boolean).join('\n\n')),
    moveAttachmentsTo: to => line.moveAttachments(input, inputOf(to), to),
    addImages: files => line.addImages(input, sessionId, files),
  }
}

/** Until the result is called. A message sent now would go to the version that the view is about to leave. */
export function blockComposer(): () => void {
  const seat = document.querySelector('[data-composer-seat]')
  seat?.setAttribute('inert', '')
  return () => seat?.removeAttribute('inert')
}
