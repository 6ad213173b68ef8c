// What the editor suggests for the mention at the caret, and the keys that act on that.
import { createSignal, onCleanup, type Accessor } from 'solid-js'
import type { Mention, Page, Suggestion } from '../dsh/port.ts'
import { isComposing } from '../ui/input-method.ts'
import { createHighlight, type Highlight } from '../ui/Options.tsx'
import { mentionAt } from './mention.ts'

export interface Completion {
  suggestions: Accessor<Suggestion[]>
  highlight: Highlight
  /** Call it on each input. */
  update(): void
  close(): void
  /** Closes the list if the caret has left its mention. */
  followCaret(): void
  pick(suggestion: Suggestion): void
  /** The text without the space that a pick has just put at its end, which the composer does not send either. Else undefined. */
  unpadded(): string | undefined
  /** True if it took the key. An Enter that finds nothing to pick, once DSH has answered, goes to `otherwise`. */
  takeKey(event: KeyboardEvent, otherwise: () => void): boolean
}

interface Request {
  mention: Mention
  asking: AbortController
  /** Until DSH has answered. Meanwhile the list still shows the suggestions for the text before. */
  pending?: Promise<unknown>
}

export function createCompletion(
  page: Page,
  sessionId: string,
  box: () => HTMLTextAreaElement | undefined,
): Completion {
  const [suggestions, setSuggestions] = createSignal<Suggestion[]>([])
  const highlight = createHighlight(suggestions)
  let request: Request | undefined
  /** The whole text, if the last pick ended it with a space. */
  let padded: string | undefined

  function close(): void {
    request?.asking.abort()
    request = undefined
    setSuggestions([])
  }
  onCleanup(close)

  function update(): void {
    const { value = '', selectionEnd = 0 } = box() ?? {}
    const mention = mentionAt(value, selectionEnd)
    if (!mention) return close()
    request?.asking.abort()
    const latest: Request = (request = { mention, asking: new AbortController() })
    latest.pending = page.suggest(sessionId, mention, latest.asking.signal).then(found => {
      latest.pending = undefined
      if (request === latest) setSuggestions(found)
    })
  }

  function pick(suggestion: Suggestion, opens = false): void {
    const [textarea, mention, text] = [box(), request?.mention, suggestion.accept(opens)]
    close()
    if (!textarea || !mention || text === undefined) return
    const hasSpace = text.endsWith(' ') && textarea.value[mention.end] === ' '
    textarea.setSelectionRange(mention.start, mention.end + Number(hasSpace))
    // The one way to change a textarea that Ctrl+Z undoes. Its input event opens a folder's list.
    document.execCommand('insertText', false, text)
    padded =
      text.endsWith(' ') && !hasSpace && textarea.selectionEnd === textarea.textLength ? textarea.value : undefined
  }

  /** False if there is none. */
  function pickHighlighted(opens: boolean): boolean {
    const suggestion = suggestions()[highlight.index()]
    if (suggestion) pick(suggestion, opens)
    return suggestion !== undefined
  }

  return {
    suggestions,
    highlight,
    update,
    close,
    pick,
    unpadded: () => (padded === box()?.value ? padded?.slice(0, -1) : undefined),
    followCaret: () => void (request && request.mention.end !== box()?.selectionEnd && close()),

    takeKey(event, otherwise) {
      const [asked, isOpen] = [request, suggestions().length > 0]
      if (!asked || isComposing(event) || event.shiftKey) return false
      if (event.key === 'Escape' && isOpen) return (close(), true)
      if (event.key !== 'Enter' && !(event.key === 'Tab' && isOpen)) return highlight.move(event)
      const opens = event.key === 'Tab'
      if (!asked.pending) return pickHighlighted(opens)
      // A fast Enter must not send half a path.
      page.watch(asked.pending.then(() => request === asked && !pickHighlighted(opens) && otherwise()))
      return true
    },
  }
}
