// Keeps DSH from taking the focus, or the view, away from someone who is typing in an editor.
import { COMPOSER_SEAT } from './composer.ts'
import { flowOf, holdAt, isAtEnd, stopFollowing } from './scroll.ts'

/** How soon after it is drawn a box may take the focus by itself. */
const DRAWN_MS = 150

/** Until the result is called. */
export function guardEditor(editor: HTMLElement, isStreaming: () => boolean = () => false): () => void {
  const listening = new AbortController()
  const options = { capture: true, passive: true, signal: listening.signal }
  const observers = [keepFocus(editor, options), keepInView(editor, options), keepClearOfTheEnd(editor, isStreaming)]
  return () => {
    listening.abort()
    for (const observer of observers) observer.disconnect()
  }
}

const addedIn = (records: MutationRecord[]): Node[] => records.flatMap(record => [...record.addedNodes])

/** A question of the agent's replaces the composer and takes the focus, and so would get the next keys as its answer. */
function keepFocus(editor: HTMLElement, options: AddEventListenerOptions): MutationObserver {
  let drawn: { node: Node; at: number }[] = []
  function note(records: MutationRecord[]): void {
    const now = performance.now()
    drawn = [...drawn.filter(({ at }) => now - at < DRAWN_MS), ...addedIn(records).map(node => ({ node, at: now }))]
  }
  const observer = new MutationObserver(note)
  const seat = document.querySelector<HTMLElement>(COMPOSER_SEAT)
  if (!seat) return observer

  observer.observe(seat, { childList: true, subtree: true })
  seat.addEventListener('pointerdown', () => (drawn = []), options)
  seat.addEventListener(
    'focusin',
    ({ target, relatedTarget: before }) => {
      if (!(before instanceof HTMLElement) || !editor.contains(before)) return
      note(observer.takeRecords())
      if (drawn.some(({ node }) => node.contains(target as Node))) before.focus({ preventScroll: true })
    },
    options,
  )
  return observer
}

/** DSH jumps to the end whenever a message of the user's is appended, as a queued one is when it starts. */
function keepInView(editor: HTMLElement, options: AddEventListenerOptions): MutationObserver {
  let top: number | undefined
  const measure = (): void => void (top = editor.getBoundingClientRect().top)
  const observer = new MutationObserver(() => {
    if (top !== undefined && isAtEnd(editor) && editor.getBoundingClientRect().top < top - 1) holdAt(editor, top)
  })
  const flow = flowOf(editor)
  if (flow) observer.observe(flow, { childList: true, subtree: true })
  // A scroll's event comes a frame later, so `top` is still from before the jump.
  document.addEventListener('scroll', measure, options)
  requestAnimationFrame(measure)
  return observer
}

/** An editor that opens or grows can bring the view to the end, from where DSH would follow a streaming reply. */
function keepClearOfTheEnd(editor: HTMLElement, isStreaming: () => boolean): ResizeObserver {
  // A frame later, since DSH answers the same change of size.
  const observer = new ResizeObserver(() => requestAnimationFrame(() => isStreaming() && stopFollowing(editor)))
  observer.observe(editor)
  return observer
}
