// The dialog of `/edit`: every message of the conversation, loaded or not, newest first.
import { Dialog } from '@kobalte/core/dialog'
import { createMemo, createResource, createSignal, onMount, Show, type JSX } from 'solid-js'
import type { ListedMessage } from '../../core/replies.ts'
import { fold, hasAll, wordsOf } from '../../core/search.ts'
import { snippetOfMatch } from '../../core/snippet.ts'
import type { PickerRequest } from '../dsh/port.ts'
import { failureIn, valueIn } from '../state/ask.ts'
import { createChangedFiles } from '../state/changed-files.ts'
import type { State } from '../state/index.ts'
import { explain, formatDate, t } from '../text/index.ts'
import { Alert, IconButton, ownPortal } from '../ui/controls.tsx'
import { isComposing } from '../ui/input-method.ts'
import { createHighlight, Options } from '../ui/Options.tsx'
import { SnippetText } from '../ui/SnippetText.tsx'
import { filesText, inOneLine } from '../versions/facts.ts'

/** Kobalte would turn off the whole page's pointer events, which restyles a long transcript. */
const MASK_TAKES_CLICKS = { disableOutsidePointerEvents: false }

interface MessagePickerProps extends Pick<State, 'page' | 'ask' | 'editing'> {
  request: PickerRequest
  onClose(): void
}

export function MessagePicker({ page, ask, editing, request, onClose }: MessagePickerProps): JSX.Element {
  const { sessionId, focusComposer } = request
  const asked = ask('messages', { sessionId })
  const [answer] = createResource(() => asked)
  const filesOf = createChangedFiles(ask, sessionId)
  const [query, setQuery] = createSignal(request.query)
  const words = createMemo(() => wordsOf(query()))
  const searchable = createMemo(() =>
    (valueIn(answer()) ?? []).map(message => ({
      message,
      folded: fold([message.text, ...message.attachments, ...(filesOf(message.id)?.paths ?? [])].join('\n')),
    })),
  )
  // The files come later than the messages, which must not move the highlight.
  const found = createMemo(
    () => searchable().flatMap(({ message, folded }) => (hasAll(folded, words()) ? message : [])),
    [],
    {
      equals: (one, other) => one.length === other.length && one.every((message, index) => message === other[index]),
    },
  )
  const highlight = createHighlight(found)
  let picked: ListedMessage | undefined

  function pick(message: ListedMessage | undefined): void {
    picked = message
    if (message) onClose()
  }

  /** The dialog holds the focus until now. */
  function onClosed(event: Event): void {
    event.preventDefault()
    if (!picked) return focusComposer()
    request.onPicked?.()
    editing.editTurn({ sessionId, messageId: picked.id }, focusComposer)
  }

  function onKeyDown(event: KeyboardEvent): void {
    // An input method's Esc must not reach the dialog.
    if (isComposing(event)) return event.stopPropagation()
    // A fast typist is ahead of the list.
    if (event.key === 'Enter' && !event.repeat) page.watch(asked.then(() => pick(found()[highlight.index()])))
    else if (!highlight.move(event)) return
    event.preventDefault()
  }

  return (
    <Dialog open onOpenChange={onClose} preventScroll={false}>
      <Dialog.Portal ref={ownPortal}>
        <Dialog.Overlay class="ce-mask" />
        <Dialog.Content class="ce-dialog" onCloseAutoFocus={onClosed} {...MASK_TAKES_CLICKS}>
          <Dialog.Title>{t('picker')}</Dialog.Title>
          <input
            ref={box => onMount(() => box.focus())}
            class="ce-search"
            role="combobox"
            aria-label={t('searchMessages')}
            aria-autocomplete="list"
            aria-expanded={found().length > 0}
            aria-controls={highlight.optionId() && highlight.listId}
            aria-activedescendant={highlight.optionId()}
            placeholder={t('searchMessages')}
            value={request.query}
            onInput={event => setQuery(event.currentTarget.value)}
            onKeyDown={onKeyDown}
          />
          <Alert text={explain(failureIn(answer()))} />
          <Show
            when={found().length > 0}
            fallback={
              <p class="ce-quiet" role="status">
                {!answer() ? t('loading') : answer()?.ok && t('noMatch')}
              </p>
            }
          >
            <Options class="ce-messages" label={t('messages')} options={found()} highlight={highlight} onPick={pick}>
              {({ id, text, attachments, number, time }: ListedMessage) => (
                <span class="ce-lines">
                  <SnippetText snippet={snippetOfMatch(text || attachments.join(', '), words())} />
                  <span class="ce-quiet">
                    {inOneLine(t('messageNumber', number), filesText(filesOf(id)), formatDate(time))}
                  </span>
                </span>
              )}
            </Options>
          </Show>
          <IconButton icon="close" label={t('close')} plain onClick={onClose} />
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog>
  )
}
