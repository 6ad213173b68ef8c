// What the plugin adds to a user row.
import { createEffect, createMemo, on, Show, type JSX } from 'solid-js'
import { editContent, textOf } from '../../core/log/content.ts'
import type { MessageRow } from '../dsh/port.ts'
import { keptOf } from '../state/changes.ts'
import type { State } from '../state/index.ts'
import { t } from '../text/index.ts'
import { TurnActions } from '../turn/TurnActions.tsx'
import { IconButton } from '../ui/controls.tsx'
import { MessageEditor } from './MessageEditor.tsx'
import { SendingStatus } from './SendingStatus.tsx'

interface RowProps extends Pick<State, 'page' | 'ask' | 'settings' | 'editing' | 'sending'> {
  row: MessageRow
}

/** The pencil of each row, which takes the focus back from its editor. */
const pencils = new WeakMap<MessageRow, HTMLElement>()

export function MessageActions(props: RowProps): JSX.Element {
  const { row, page, settings, editing, sending } = props
  const { sessionId, message } = row
  const editable = createMemo(() => editing.allows(sessionId, message()))
  const busy = (): boolean => sending.in(sessionId) !== undefined
  // A turn has no end while it runs, nor if it was stopped very early.
  const endsTurn = (): boolean =>
    message().turnEnd === 'bare' || (message().turnEnd === 'none' && !page.isRunning(sessionId))

  row.onDoubleClick(select => {
    if (editable() && !busy() && settings.status()?.config?.editor.doubleClick)
      editing.open(sessionId, message().id, select)
  })

  return (
    <Show when={editable()}>
      <IconButton
        ref={pencil => pencils.set(row, pencil)}
        icon="pencil"
        label={t('edit')}
        mark={!busy() && editing.hasDraft(sessionId, message().id) ? t('hasDraft') : undefined}
        disabled={busy()}
        onClick={() => editing.open(sessionId, message().id)}
      />
      <Show when={endsTurn()}>
        <TurnActions
          {...{ editing, sending }}
          turn={{ sessionId, prompt: { sessionId, messageId: message().id }, replyId: undefined }}
          isBesideMessage
        />
      </Show>
    </Show>
  )
}

export function MessageBody(props: RowProps): JSX.Element {
  const { row, page, settings, editing, sending } = props
  const editor = createMemo(() => {
    const open = editing.editor()
    return open?.sessionId === row.sessionId && open.messageId === row.message().id ? open : undefined
  })
  const send = createMemo(() => {
    const underWay = sending.in(row.sessionId)
    return underWay?.message.id === row.message().id ? underWay : undefined
  })
  const sentDraft = createMemo(() => send()?.draft)

  createEffect(
    on([editor, sentDraft], ([open, draft]) => {
      if (open || !draft) return row.show(open ? 'editor' : 'message')
      const { content } = row.message()
      const keep = keptOf(settings.status(), send()?.message.attachments ?? [], draft.changes)
      row.show({ sending: editContent(content, { text: draft.changes.text ?? textOf(content), keep, added: [] }) })
    }),
  )

  return (
    <>
      <Show keyed when={editor()}>
        {open => (
          <MessageEditor
            {...{ page, settings, editing, open }}
            ask={props.ask}
            message={row.message()}
            onFocusLost={open.returnFocus ?? (() => pencils.get(row)?.focus())}
          />
        )}
      </Show>
      <SendingStatus send={send()} />
    </>
  )
}
