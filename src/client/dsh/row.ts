// Reads DSH's user row: its props, and the DOM that the official renderer draws.
import type { Block } from '../../core/log/log.ts'
import type { ClickedWord, ShownMessage } from './port.ts'

export interface TurnLocation {
  turn: number
  /** Absent while that part of the history is not loaded. */
  start?: object
  end?: object
  steps?: { data: { get(key: 'assistant-step'): { finalNode?: { messageId?: string } } | undefined } }[]
}

export const hasOutput = (turn: TurnLocation | undefined): boolean =>
  turn?.steps?.some(step => step.data.get('assistant-step')?.finalNode) ?? true

interface RowNode {
  id: string
  kind: string
  data: { seq: number; content: Block[]; referenceLabels?: string[] }
  location?: { step?: { step: number }; turn?: TurnLocation }
}

export type RowProps = { sessionId: string; node: RowNode }

export function missingProps({ node, sessionId }: Partial<RowProps>): string | undefined {
  const checks = {
    sessionId: typeof sessionId === 'string',
    'node.id': typeof node?.id === 'string',
    'node.data.seq': Number.isInteger(node?.data?.seq),
    'node.data.content': Array.isArray(node?.data?.content),
  }
  return Object.entries(checks).find(([, holds]) => !holds)?.[0]
}

/** The host classes a message from the whole log. This is what the loaded part of it suggests. */
export function toMessage({ id, kind, data, location }: RowNode): ShownMessage {
  const steering = location?.step ? location.step.step > 1 : kind === 'steering'
  // The first loaded message has no turn if that turn's start is not loaded.
  const opensTurn = !steering && location?.turn !== undefined
  const turnEnd = !location?.turn?.end ? 'none' : hasOutput(location.turn) ? 'shown' : 'bare'
  return {
    id,
    seq: data.seq,
    content: data.content,
    messageClass: steering ? 'steering' : location?.turn?.turn === 1 ? 'first' : 'followUp',
    differsFromTyped: Boolean(data.referenceLabels?.length),
    turnEnd: opensTurn ? turnEnd : undefined,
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
