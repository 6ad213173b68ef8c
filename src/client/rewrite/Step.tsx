// What the plugin adds to a reply and to a tool call.
import { createMemo, onMount, Show, type JSX } from 'solid-js'
import { isCorrected } from '../../core/log/rewrite/marks.ts'
import type { StepRow } from '../dsh/port.ts'
import { SendingStatus } from '../editor/SendingStatus.tsx'
import { draftKeyOf } from '../state/editing.ts'
import type { State } from '../state/index.ts'
import { t } from '../text/index.ts'
import { IconButton } from '../ui/controls.tsx'
import { RewriteEditor } from './RewriteEditor.tsx'

interface StepProps extends Pick<State, 'page' | 'ask' | 'settings' | 'editing' | 'sending'> {
  row: StepRow
}

export function Step(props: StepProps): JSX.Element {
  const { row, editing, sending } = props
  const { sessionId, id, seq } = row
  const redo = { kind: 'redo', id, seq } as const
  const keys = [draftKeyOf(redo), draftKeyOf({ kind: 'correct', id })]
  const editor = createMemo(() => {
    const open = editing.editor()
    // Some providers give the same id to calls in different turns.
    const isHere = open?.sessionId === sessionId && open.rewrite?.seq === seq && keys.includes(open.messageId)
    return isHere && open.rewrite ? { open, target: open.rewrite } : undefined
  })
  const send = createMemo(() => {
    const underWay = sending.in(sessionId)
    return underWay?.message.seq === seq && keys.includes(underWay.message.id) ? underWay : undefined
  })
  let button: HTMLElement | undefined

  return (
    <>
      <Show when={isCorrected(id) && !editor()}>
        <p class="ce-quiet ce-corrected">{t('correctedByYou')}</p>
      </Show>
      <Show when={row.offersRedo && editing.allowsRewrite(sessionId, 'redo')}>
        <div class="ce-redo-seat">
          <IconButton
            ref={element => (button = element)}
            icon="retry"
            class="ce-redo"
            label={t('redo')}
            mark={editing.hasDraft(sessionId, draftKeyOf(redo)) && !editor() ? t('hasRedoDraft') : undefined}
            disabled={sending.in(sessionId) !== undefined}
            onClick={() => editing.openRewrite(sessionId, redo, () => button?.focus())}
          />
        </div>
      </Show>
      <Show keyed when={editor()}>
        {opened => (
          <div class="ce-rewrite" ref={frame => onMount(() => row.holdEditor(frame, opened.target.kind === 'correct'))}>
            <RewriteEditor {...props} {...opened} reply={row.text} />
          </div>
        )}
      </Show>
      <SendingStatus send={send()} />
    </>
  )
}
