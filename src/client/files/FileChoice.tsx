// In an editor: whether to restore the files that the replaced turns changed, and which.
import { createSignal, onCleanup, Show, type JSX } from 'solid-js'
import { t } from '../text/index.ts'
import { Switch } from '../ui/controls.tsx'
import { FileReview, type FileReviewProps } from './FileReview.tsx'

interface FileChoiceProps extends Omit<FileReviewProps, 'hint'> {
  restores: boolean
  onSwitch(on: boolean): void
}

/** The editor grows as its diffs arrive, and the transcript would then scroll its text or its Send out of view. */
function keepEditorInView(element: HTMLElement): void {
  const observer = new ResizeObserver(() => element.closest('form')?.scrollIntoView({ block: 'nearest' }))
  observer.observe(element)
  onCleanup(() => observer.disconnect())
}

export function FileChoice(props: FileChoiceProps): JSX.Element {
  const [isReviewing, setReviewing] = createSignal(false)
  return (
    <div ref={keepEditorInView} class="ce-file-choice">
      <div class="ce-bar">
        <Switch label={t('restoreFiles')} on={props.restores} onChange={props.onSwitch} />
        <button
          type="button"
          class="ce-button"
          data-outline
          aria-expanded={isReviewing()}
          onClick={() => setReviewing(!isReviewing())}
        >
          {t('reviewFiles')}
        </button>
      </div>
      <Show when={isReviewing()}>
        <FileReview {...props} hint={t(props.restores ? 'reviewHint' : 'reviewHintOff')} />
      </Show>
    </div>
  )
}
