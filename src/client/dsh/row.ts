// Reads DSH's user row: its props, and the DOM that the official renderer draws.
import type { ClickedWord, ShownMessage } from './port.ts'

/** DSH follows a growing transcript while the reader is within 25 px of its end. */
const CLEAR_OF_THE_END = 32

export function missingProps({ node, sessionId }: any): string | undefined {
  const checks = {
    sessionId: typeof sessionId === 'string',
    'node.id': typeof node?.id === 'string',
    'node.data.seq': Number.isInteger(node?.data?.seq),
    'node.data.content': Array.isArray(node?.data?.content),
  }
  return Object.entries(checks).find(([, holds]) => !holds)?.[0]
}

/** The host classes a message from the whole log. This is what the loaded part of it suggests. */
export function toMessage({ id, kind, data, location }: any): ShownMessage {
  const steering = location?.step ? location.step.step > 1 : kind === 'steering'
  const ending = location?.turn?.end?.data.reason.kind
  return {
    id,
    seq: data.seq,
    content: data.content,
    messageClass: steering ? 'steering' : location?.turn?.turn === 1 ? 'first' : 'followUp',
    rewritten: data.referenceLabels?.length > 0,
    unanswered: !steering && ending && ['error', 'aborted', 'interrupted', 'blocked'].includes(ending),
  }
}

/** The row with the clock and Copy. It has no slot, and a renderer of another plugin's may have no such row. */
export const actionRowIn = (rendered: Element): Element | null | undefined =>
  rendered.querySelector('[data-clock=start]') ?? rendered.querySelector('[data-time-hover-root]')?.lastElementChild

export function clickedWord(rendered: Element, target: Element): ClickedWord | undefined {
  const bubble = actionRowIn(rendered)?.previousElementSibling ?? rendered
  if (!bubble.contains(target) || target.closest('a, button, img, [data-chat-edit]')) return undefined
  const selection = getSelection()
  const word = selection?.toString().trim()
  if (!selection || !word) return { word: '', occurrence: 0 }
  const before = selection.getRangeAt(0).cloneRange()
  before.collapse(true)
  before.setStart(bubble, 0)
  return { word, occurrence: before.toString().split(word).length - 1 }
}

export function holdAt(element: HTMLElement, top: number = innerHeight / 2): void {
  const scroller = element.closest('[data-conversation-scroll]')
  const flow = element.closest<HTMLElement>('[data-chat-flow]')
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

/** Keeps a streaming reply from pulling the editor off the screen. */
export function stopFollowing(row: Element): void {
  const scroller = row.closest('[data-conversation-scroll]')
  const flow = row.closest<HTMLElement>('[data-chat-flow]')
  if (!scroller || !flow || scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop > CLEAR_OF_THE_END)
    return
  flow.style.minHeight = `${Math.max(flow.offsetHeight, scroller.clientHeight) + CLEAR_OF_THE_END}px`
  scrollAsReader(scroller, scroller.scrollTop > 0 ? scroller.scrollTop - 1 : 1)
}

export function releaseHeight(row: Element): void {
  row.closest<HTMLElement>('[data-chat-flow]')?.style.removeProperty('min-height')
}

/** Until the result is called. A message sent now would go to the version that the view is about to leave. */
export function blockComposer(): () => void {
  const seat = document.querySelector('[data-composer-seat]')
  seat?.setAttribute('inert', '')
  return () => seat?.removeAttribute('inert')
}

/** The browser's own event comes a frame later, by when DSH may have scrolled back to the end. */
function scrollAsReader(scroller: Element, to: number): void {
  scroller.scrollTop = to
  scroller.dispatchEvent(new Event('scroll'))
}
