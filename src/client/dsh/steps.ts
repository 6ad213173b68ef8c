// Mounts Solid under the rows of a turn's steps: its replies and its tool calls.
import { createElement, Fragment, type ReactElement } from 'react'
import { createComponent, onCleanup } from 'solid-js'
import { guardEditor } from './guard.ts'
import { Island, type OnCrash } from './island.ts'
import type { ChatSurfaces, ShownStep, StepRow } from './port.ts'
import { releaseHeight } from './scroll.ts'
import type { SlotComponent, Slots } from './services.ts'
import { shadow } from './shadow.ts'

type StepProps = {
  sessionId: string
  /** DSH 0.2 can draw a reply's reasoning as a row of its own. */
  groupPart?: string
  node?: {
    id: string
    anchorSeq: number
    data?: {
      step?: number
      finalNode?: { seq: number; messageId?: string; blocks?: { kind: string; text?: string }[] }
    }
  }
}

/** Each gives nothing for a row that is still being written, or that is not as expected. */
const READERS: Record<string, (props: StepProps) => ShownStep | undefined> = {
  'assistant-step'({ node, groupPart }) {
    const { seq = 0, messageId: id, blocks = [] } = node?.data?.finalNode ?? {}
    const text = blocks.map(block => (block.kind === 'text' ? block.text : '')).join('')
    if (!id || groupPart === 'reasoning' || text.trim() === '') return undefined
    // The step of a tool call has its button on that call's row, and a turn's only step has Retry.
    const offersRedo = (node?.data?.step ?? 1) > 1 && !blocks.some(({ kind }) => kind === 'tool-call')
    return { id, seq, text, offersRedo }
  },
  'tool-call': ({ node }) =>
    node && Number.isInteger(node.anchorSeq) ? { id: node.id, seq: node.anchorSeq, offersRedo: true } : undefined,
}

const holdEditor: StepRow['holdEditor'] = (editor, replacesRow) => {
  const row = editor.closest('[data-chat-edit]')?.parentElement
  row?.toggleAttribute('data-chat-edit-replaced', replacesRow)
  onCleanup(guardEditor(editor))
  onCleanup(() => {
    row?.removeAttribute('data-chat-edit-replaced')
    if (row) releaseHeight(row)
  })
}

/** If one of these throws, DSH retires only it, and editing goes on. */
export function shadowSteps(slots: Slots, Step: ChatSurfaces['Step'], onCrash: OnCrash): (() => void)[] {
  return Object.entries(READERS).map(([kind, read]) =>
    shadow(
      slots,
      kind,
      (Shadowed): SlotComponent =>
        props =>
          shell(Shadowed, props as StepProps, read),
    ),
  )

  function shell(Shadowed: SlotComponent, props: StepProps, read: (typeof READERS)[string]): ReactElement {
    const step = read(props)
    const row = step && { ...step, sessionId: props.sessionId, holdEditor }
    const content = (): ReturnType<typeof Step> => row && createComponent(Step, { row })
    const island = row && createElement(Island, { key: `${row.sessionId}:${row.seq}`, content, onCrash })
    return createElement(Fragment, null, createElement(Shadowed, props), island)
  }
}
