import { createEffect, on, Show, type JSX } from 'solid-js'
import type { App } from '../app.ts'
import { Alert, Icon, IconButton, Switch } from '../controls.tsx'
import type { MessageRow } from '../dsh/port.ts'
import { Attachments } from './Attachments.tsx'
import { initialSelection, isComposing, isSendKey, onClickOutside, onFileDrop } from './behaviours.ts'
import type { OpenEditor } from './editing.ts'
import { createForm } from './form.ts'
import { ModelSelect } from './ModelSelect.tsx'

interface EditorProps {
  app: App
  row: MessageRow
  open: OpenEditor
  /** `refocus` is false when the user has clicked on something else. */
  onClose(refocus: boolean): void
}

export function Editor(props: EditorProps): JSX.Element {
  const { t, dsh, status, explain } = props.app
  const form = createForm(props.app, props.row, props.open.error)
  let textarea: HTMLTextAreaElement | undefined
  let picker: HTMLInputElement | undefined

  // Set by hand, and only when the text arrives: writing a textarea's value on each key is slow for a long text.
  createEffect(
    on(form.ready, () => {
      if (!textarea) return
      textarea.value = form.text()
      textarea.setSelectionRange(...initialSelection(textarea.value, props.open.select))
      textarea.focus({ preventScroll: true })
      if (!props.open.select) textarea.scrollTop = textarea.scrollHeight
      textarea.form?.scrollIntoView({ block: 'nearest' })
    }),
  )

  function attach(element: HTMLFormElement): void {
    onClickOutside(element, () => props.onClose(false))
    onFileDrop(element, dsh.endDrag, form.addFiles)
  }

  function onKeyDown(event: KeyboardEvent): void {
    const closes = event.key === 'Escape' && !isComposing(event)
    const sends = event.target === textarea && isSendKey(event, status()?.config?.editor.sendKey)
    if (!closes && !sends) return
    event.preventDefault()
    event.stopPropagation()
    if (closes) props.onClose(true)
    // A held Enter on the pencil would otherwise open the editor and send it.
    else if (!event.repeat) form.send()
  }

  function onPaste(event: ClipboardEvent): void {
    const files = [...(event.clipboardData?.files ?? [])]
    if (files.length > 0 && !event.clipboardData?.getData('text/plain')) event.preventDefault()
    form.addFiles(files)
  }

  return (
    <form
      ref={attach}
      class="ce-editor"
      aria-label={t('editor')}
      // So that Esc still works after a click on its padding.
      tabindex="-1"
      onKeyDown={onKeyDown}
      onPaste={onPaste}
      onSubmit={event => {
        event.preventDefault()
        form.send()
      }}
    >
      <Attachments
        app={props.app}
        sessionId={props.row.sessionId}
        kept={form.kept()}
        added={form.draft().added ?? []}
        onRemoveKept={form.removeKept}
        onRemoveAdded={file => form.change({ added: form.draft().added?.filter(other => other !== file) })}
        onRemoved={() => textarea?.focus()}
      />
      <textarea
        ref={element => (textarea = element)}
        aria-label={t('editedMessage')}
        dir="auto"
        rows="3"
        readOnly={!form.ready()}
        onInput={event => form.setText(event.currentTarget.value)}
      />
      <p class="ce-quiet" aria-live="polite">
        {form
          .consequences()
          .map(key => t(key))
          .join(' ')}
      </p>
      <Show when={form.error()}>{error => <Alert text={explain(error())} />}</Show>
      <div class="ce-toolbar">
        <Show when={form.accept() !== undefined}>
          <IconButton icon="add" class="ce-add" label={t('add')} onClick={() => picker?.click()} />
          <input
            ref={element => (picker = element)}
            type="file"
            multiple
            hidden
            accept={form.accept()}
            onChange={({ currentTarget }) => {
              form.addFiles([...(currentTarget.files ?? [])])
              currentTarget.value = ''
            }}
          />
        </Show>
        <Switch label={t('archiveOriginal')} on={form.archive()} onChange={form.setArchive} />
        <div class="ce-trailing">
          <ModelSelect
            label={t('model')}
            models={form.preview()?.models ?? []}
            usual={form.preview()?.model}
            chosen={form.draft().model}
            onChange={model => form.change({ model })}
          />
          <button
            type="button"
            class="ce-button"
            onClick={() => {
              form.discard()
              props.onClose(true)
            }}
          >
            {t('cancel')}
          </button>
          <button class="ce-send" aria-label={t('send')} disabled={!form.ready()}>
            <Icon name="send" />
          </button>
        </div>
      </div>
    </form>
  )
}
