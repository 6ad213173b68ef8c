// A plan's paths, each as a checkbox with its diff, and what cannot come back.
import { createMemo, createResource, createSignal, For, Index, Show, type JSX } from 'solid-js'
import type { FilePlan, PlannedFile } from '../../core/files/types.ts'
import { failureIn, valueIn, type Ask } from '../state/ask.ts'
import { isTicked, withTick, type Ticks } from '../state/file-ticks.ts'
import { explain, t } from '../text/index.ts'
import { Alert, Icon } from '../ui/controls.tsx'
import { FileChanges } from './FileChanges.tsx'
import { remarkOn, warningsIn } from './wording.ts'

const PAGE = 100
/** With more files than this, each diff waits to be asked for. */
const OPEN_DIFFS = 5

export interface FileReviewProps {
  ask: Ask
  sessionId: string
  plan: FilePlan
  hint: string
  ticks: Ticks | undefined
  onTick(ticks: Ticks): void
}

export function FileReview(props: FileReviewProps): JSX.Element {
  const [count, setCount] = createSignal(PAGE)
  return (
    <div class="ce-review" role="group" aria-label={t('reviewFiles')}>
      <p class="ce-quiet">{props.hint}</p>
      <For each={warningsIn(props.plan)}>{warning => <p class="ce-quiet ce-warning">{warning}</p>}</For>
      <ul>
        {/* By position, so that a fresh plan leaves the focus where it is. */}
        <Index each={props.plan.files.slice(0, count())}>{file => <Row review={props} file={file()} />}</Index>
      </ul>
      <Show when={props.plan.files.length > count()}>
        <button type="button" class="ce-button" data-outline onClick={() => setCount(count() + PAGE)}>
          {t('showMore')}
        </button>
      </Show>
      <p class="ce-quiet">{t('neverBack')}</p>
    </div>
  )
}

function Row(props: { review: FileReviewProps; file: PlannedFile }): JSX.Element {
  const { review } = props
  const [isOpen, setOpen] = createSignal(review.plan.files.length <= OPEN_DIFFS)
  const hasDiff = (): boolean => props.file.verdict !== 'blocked' && !props.file.isFolder
  const wanted = createMemo(() => isOpen() && hasDiff() && `${props.file.token} ${props.file.path}`)
  const [answer] = createResource(wanted, () =>
    review.ask('fileDiff', { sessionId: review.sessionId, point: review.plan.point, path: props.file.path }),
  )

  return (
    <li>
      <div class="ce-file">
        <label>
          <input
            type="checkbox"
            checked={isTicked(props.file, review.ticks)}
            disabled={props.file.verdict === 'blocked'}
            aria-description={[t(`file-${props.file.difference}`), remarkOn(props.file)].filter(Boolean).join('. ')}
            // In a form, Enter on a checkbox would send the message.
            onKeyDown={event => event.key === 'Enter' && event.preventDefault()}
            onChange={event => review.onTick(withTick(review.ticks, props.file, event.currentTarget.checked))}
          />
          <bdi>{props.file.path}</bdi>
        </label>
        <span class="ce-badge">{t(`file-${props.file.difference}`)}</span>
        <Show when={hasDiff()}>
          <button
            type="button"
            class="ce-action ce-unfold"
            aria-label={t('changesIn', props.file.path)}
            aria-expanded={isOpen()}
            onClick={() => setOpen(!isOpen())}
          >
            <Icon name="next" />
          </button>
        </Show>
      </div>
      <Show when={remarkOn(props.file)}>
        {remark => (
          <p class="ce-quiet" classList={{ 'ce-warning': props.file.verdict !== 'safe' }}>
            {remark()}
          </p>
        )}
      </Show>
      <Show when={wanted() && !answer.loading}>
        <Alert text={explain(failureIn(answer()))} />
        <Show when={valueIn(answer())}>{diff => <FileChanges diff={diff()} />}</Show>
      </Show>
    </li>
  )
}
