// A text box with attachments, which behaves like DSH's composer. It does not know what it edits.
import { createEffect, createMemo, createSignal, on, Show, type JSX } from 'solid-js'
import type { Attachment } from '../../core/log/log.ts'
import { whyNotSendable } from '../../core/policy.ts'
import type { Status } from '../../core/status.ts'
import type { ClickedWord, Page } from '../dsh/port.ts'
import { keptOf, type Changes } from '../state/changes.ts'
import { explain, t } from '../text/index.ts'
import { Alert, IconButton } from '../ui/controls.tsx'
import { isComposing } from '../ui/input-method.ts'
import { Attachments } from './Attachments.tsx'
import { initialSelection, isSendKey, onClickOutside, onFileDrop } from './behaviours.ts'
import { createCompletion } from './completion.ts'
import { acceptedTypes, describeRefusals, readPicked, whyNotAdded, type Refusal } from './picked-files.ts'
import { Suggestions } from './Suggestions.tsx'

export interface EditorTarget {
  /** The names of the form and of its text box. With `optional`, the box may stay empty, and shows that until it is not. */
  labels: { form: string; text: string; optional?: string }
  /** The session that can read its attachments. */
  sessionId: string
  /** Undefined until it is known. */
  text: string | undefined
  /** Absent for something that cannot have any. */
  attachments?: Attachment[]
  /** Whether `@` and `/` bring up suggestions. */
  takesMentions?: boolean
}

interface EditorProps {
  page: Page
  status: Status | undefined
  target: EditorTarget
  value: Changes
  select?: ClickedWord
  /** What submitting would do. */
  consequences?: string
  /** Choices about those consequences. */
  choices?: JSX.Element
  error?: string
  /** More controls, at the start of the toolbar and before Cancel. */
  leading?: JSX.Element
  trailing?: JSX.Element
  /** A submit button. */
  submit: JSX.Element
  onChange(part: Changes): void
  onSubmit(): void
  onCancel(): void
  /** The user left it as it is. `refocus` is false when they clicked on something else. */
  onClose(refocus: boolean): void
}

export function Editor(props: EditorProps): JSX.Element {
  const [problem, setProblem] = createSignal<string>()
  let textarea: HTMLTextAreaElement | undefined
  let picker: HTMLInputElement | undefined
  /** Files are added in order, and a submit waits for them. */
  let adding: Promise<boolean> | undefined
  const completion = createCompletion(props.page, props.target.sessionId, () => textarea)

  const isReady = createMemo(() => props.target.text !== undefined)
  // A textarea turns every line break into \n. That alone is no change.
  const original = createMemo(() => props.target.text?.replace(/\r\n?/g, '\n') ?? '')
  const text = (): string => props.value.text ?? original()
  const attachments = (): Attachment[] => props.target.attachments ?? []
  const kept = createMemo(() => keptOf(props.status, attachments(), props.value).flatMap(at => attachments()[at] ?? []))
  const added = (): File[] => props.value.added ?? []
  const accept = (): string | undefined => props.target.attachments && acceptedTypes(props.status)

  // Set by hand, and only when the text arrives: writing a textarea's value on each key is slow for a long text.
  createEffect(
    on(isReady, () => {
      if (!textarea) return
      textarea.value = text()
      textarea.setSelectionRange(...initialSelection(textarea.value, props.select))
      textarea.focus({ preventScroll: true })
      if (!props.select) textarea.scrollTop = textarea.scrollHeight
      textarea.form?.scrollIntoView({ block: 'nearest' })
    }),
  )

  // The line comes after the editor has opened, and on a phone it can push Send under the composer.
  const hasLine = createMemo(() => Boolean(props.consequences))
  createEffect(() => hasLine() && textarea?.matches(':focus') && textarea.form?.scrollIntoView({ block: 'nearest' }))

  function change(part: Changes): void {
    setProblem(undefined)
    props.onChange(part)
  }

  const changeText = (value: string): void => change({ text: value === original() ? undefined : value })

  /** True if all were added. */
  async function addEach(files: File[]): Promise<boolean> {
    const refusals: Refusal[] = []
    for (const picked of files) {
      const file = whyNotAdded(props.status, kept(), [...added(), picked]) ?? (await readPicked(picked, props.status))
      if (typeof file === 'string') refusals.push({ name: picked.name, reason: file })
      else change({ added: [...added(), file] })
    }
    if (refusals.length > 0) setProblem(describeRefusals(refusals))
    return refusals.length === 0
  }

  function addFiles(files: File[]): void {
    if (files.length === 0 || !props.target.attachments) return
    const task = (adding = Promise.resolve(adding).then(() => addEach(files)))
    props.page.watch(task.finally(() => adding === task && (adding = undefined)))
  }

  function submit(): void {
    if (adding) return props.page.watch(adding.then(allAdded => allAdded && textarea?.isConnected && submit()))
    if (!isReady()) return
    const unpadded = completion.unpadded()
    if (unpadded !== undefined) changeText(unpadded)
    const refusal = whyNotSendable(text(), kept().length + added().length)
    const isAllowed = refusal?.code === 'empty' && props.target.labels.optional !== undefined
    if (refusal && !isAllowed) setProblem(explain(refusal))
    else props.onSubmit()
  }

  function attach(element: HTMLFormElement): void {
    onClickOutside(element, () => props.onClose(false))
    onFileDrop(element, props.page.endDrag, addFiles)
  }

  function onKeyDown(event: KeyboardEvent): void {
    const closes = event.key === 'Escape' && !isComposing(event)
    const submits = event.target === textarea && isSendKey(event, props.status?.config?.editor.sendKey)
    const completes = event.target === textarea && completion.takeKey(event, () => submits && submit())
    if (!closes && !submits && !completes) return
    event.preventDefault()
    event.stopPropagation()
    if (completes) return
    if (closes) props.onClose(true)
    // A held Enter on the pencil would otherwise open the editor and send it.
    else if (!event.repeat) submit()
  }

  function onPaste(event: ClipboardEvent): void {
    const files = [...(event.clipboardData?.files ?? [])]
    if (files.length > 0 && !event.clipboardData?.getData('text/plain')) event.preventDefault()
    addFiles(files)
  }

  function remove(part: Changes): void {
    change(part)
    // The button that had the focus is gone.
    textarea?.focus()
  }

  return (
    <form
      ref={attach}
      class="ce-editor"
      aria-label={props.target.labels.form}
      // So that Esc still works after a click on its padding.
      tabindex="-1"
      onKeyDown={onKeyDown}
      onPaste={onPaste}
      onSubmit={event => {
        event.preventDefault()
        submit()
      }}
    >
      <Attachments
        page={props.page}
        status={props.status}
        sessionId={props.target.sessionId}
        kept={kept()}
        added={added()}
        onRemoveKept={block => remove({ removed: [...(props.value.removed ?? []), attachments().indexOf(block)] })}
        onRemoveAdded={file => remove({ added: added().filter(other => other !== file) })}
      />
      <textarea
        ref={element => (textarea = element)}
        aria-label={props.target.labels.text}
        placeholder={props.target.labels.optional}
        dir="auto"
        rows="3"
        readOnly={!isReady()}
        aria-autocomplete={props.target.takesMentions ? 'list' : undefined}
        aria-controls={completion.highlight.optionId() && completion.highlight.listId}
        aria-activedescendant={completion.highlight.optionId()}
        onInput={({ currentTarget: { value } }) => {
          changeText(value)
          if (props.target.takesMentions) completion.update()
        }}
        onKeyUp={completion.followCaret}
        onClick={completion.followCaret}
        onBlur={completion.close}
      />
      <Suggestions completion={completion} anchor={textarea?.form ?? undefined} />
      <p class="ce-quiet" aria-live="polite">
        {props.consequences}
      </p>
      {props.choices}
      <Alert text={problem() ?? props.error} />
      <div class="ce-toolbar">
        <Show when={accept() !== undefined}>
          <IconButton icon="add" class="ce-add" label={t('add')} onClick={() => picker?.click()} />
          <input
            ref={element => (picker = element)}
            type="file"
            multiple
            hidden
            accept={accept()}
            onChange={({ currentTarget }) => {
              addFiles([...(currentTarget.files ?? [])])
              currentTarget.value = ''
            }}
          />
        </Show>
        {props.leading}
        <div class="ce-trailing">
          {props.trailing}
          <button type="button" class="ce-button" onClick={() => props.onCancel()}>
            {t('cancel')}
          </button>
          {props.submit}
        </div>
      </div>
    </form>
  )
}
