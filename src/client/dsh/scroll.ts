// Keeps a row where the user sees it, although DSH scrolls a transcript to its end.

/** DSH follows a growing transcript while the reader is within 25 px of its end. */
const CLEAR_OF_THE_END = 32

const scrollerOf = (inner: Element): Element | null => inner.closest('[data-conversation-scroll]')
export const flowOf = (inner: Element): HTMLElement | null => inner.closest('[data-chat-flow]')

export function holdAt(element: HTMLElement, top: number = innerHeight / 2): void {
  const [scroller, flow] = [scrollerOf(element), flowOf(element)]
  if (!scroller || !flow) return
  const wanted = scroller.scrollTop + element.getBoundingClientRect().top - top
  if (wanted <= 0 && scroller.scrollTop === 0) return
  const room = (): number => scroller.scrollHeight - scroller.clientHeight - wanted
  // A shorter version cannot be scrolled as far. Its first extra height may only fill the screen, hence twice.
  for (let tries = 0; tries < 2 && room() < 0; tries++) {
    flow.style.minHeight = `${Math.max(flow.offsetHeight, scroller.clientHeight * Number(scroller.scrollHeight === scroller.clientHeight)) - room()}px`
  }
  scrollAsReader(scroller, wanted)
}

export function isAtEnd(inner: Element): boolean {
  const scroller = scrollerOf(inner)
  return scroller !== null && scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop <= CLEAR_OF_THE_END
}

/** Keeps a streaming reply from pulling the editor off the screen. */
export function stopFollowing(row: Element): void {
  const [scroller, flow] = [scrollerOf(row), flowOf(row)]
  if (!scroller || !flow || !isAtEnd(row)) return
  flow.style.minHeight = `${Math.max(flow.offsetHeight, scroller.clientHeight) + CLEAR_OF_THE_END}px`
  scrollAsReader(scroller, scroller.scrollTop > 0 ? scroller.scrollTop - 1 : 1)
}

export function releaseHeight(row: Element): void {
  flowOf(row)?.style.removeProperty('min-height')
}

/** The browser's own event comes a frame later, by when DSH may have scrolled back to the end. */
function scrollAsReader(scroller: Element, to: number): void {
  scroller.scrollTop = to
  scroller.dispatchEvent(new Event('scroll'))
}
