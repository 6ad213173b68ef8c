// What the plugin adds to a user row and to the end of a turn.
import { createEffect, createMemo, on, Show, type JSX } from 'solid-js'
import type { MessageRequest } from '../../core/protocol.ts'
import type { App } from '../app.ts'
import { IconButton } from '../controls.tsx'
import type { MessageRow } from '../dsh/port.ts'
import { Arrows } from '../versions/Arrows.tsx'
import { isChanged } from './draft.ts'
import type { OpenEditor } from './editing.ts'
import { Editor } from './Editor.tsx'

interface RowProps {
  app: App
  row: MessageRow
}

function editorOn({ app, row }: RowProps): OpenEditor | undefined {
  const open = app.editing.open()
  return open?.sessionId === row.sessionId && open.messageId === row.message().id ? open : undefined
}

/** The pencil of each row, which takes the focus back from its editor. */
const pencils = new WeakMap<MessageRow, HTMLElement>()

export function MessageActions(props: RowProps): JSX.Element {
  const { t, dsh, editing, status } = props.app
  const { sessionId, message } = props.row
  const editable = createMemo(() => editing.allows(sessionId, message()))
  const busy = (): boolean => editing.isSending(sessionId)

  props.row.onDoubleClick(select => {
    if (editable() && !busy() && status()?.config?.editor.doubleClick)
      editing.setOpen({ sessionId, messageId: message().id, select })
  })

  return (
    <>
      <Show when={editable()}>
        <IconButton
          ref={pencil => pencils.set(props.row, pencil)}
          icon="pencil"
          label={t('edit')}
          mark={
            !busy() && isChanged(editing.drafts.get(editing.drafts.keyOf(sessionId, message().id)) ?? {})
              ? t('hasDraft')
              : undefined
          }
          disabled={busy()}
          onClick={() => editing.setOpen({ sessionId, messageId: message().id })}
        />
        <Show when={message().unanswered ?? !dsh.isRunning(sessionId)}>
          <IconButton
            icon="retry"
            label={t('retry')}
            disabled={busy()}
            onClick={() => void editing.retry({ sessionId, seq: message().seq })}
          />
        </Show>
      </Show>
      <Arrows app={props.app} row={props.row} />
    </>
  )
}

export function MessageBody(props: RowProps): JSX.Element {
  const { t, editing } = props.app
  const editor = createMemo(() => editorOn(props))
  const sending = createMemo(() =>
    editor() ? undefined : editing.sendingContent(props.row.sessionId, props.row.message()),
  )
  createEffect(
    on([editor, sending], ([open, content]) =>
      props.row.show(open ? 'editor' : content ? { sending: content } : 'message'),
    ),
  )

  function close(refocus: boolean): void {
    editing.setOpen(undefined)
    if (refocus) pencils.get(props.row)?.focus()
  }

  return (
    <>
      <Show keyed when={editor()}>
        {open => <Editor app={props.app} row={props.row} open={open} onClose={close} />}
      </Show>
      <Show when={sending()}>
        <div class="ce-sending" role="status">
          {t('sending')}
        </div>
      </Show>
    </>
  )
}

export function TurnActions(props: { app: App; sessionId: string; replyId: string }): JSX.Element {
  const { t, editing } = props.app
  const turn = (): MessageRequest => ({ sessionId: props.sessionId, replyId: props.replyId })
  const busy = (): boolean => editing.isSending(props.sessionId)
  return (
    <Show when={editing.allows(props.sessionId)}>
      <IconButton icon="pencil" label={t('editTurn')} disabled={busy()} onClick={() => void editing.editTurn(turn())} />
      <IconButton icon="retry" label={t('retry')} disabled={busy()} onClick={() => void editing.retry(turn())} />
    </Show>
  )
}
