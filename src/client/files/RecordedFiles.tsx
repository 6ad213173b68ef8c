// In Settings: what the copies take, and every restore of the open conversation that can still be undone.
import { createResource, createSignal, For, Show, type JSX } from 'solid-js'
import type { Failure } from '../../core/failure.ts'
import type { FilePlan, PastRestore } from '../../core/files/types.ts'
import { failureIn, valueIn } from '../state/ask.ts'
import { isTicked, type Ticks } from '../state/file-ticks.ts'
import type { State } from '../state/index.ts'
import { explain, formatDate, t } from '../text/index.ts'
import { Alert } from '../ui/controls.tsx'
import { FileReview } from './FileReview.tsx'
import { nameSome } from './wording.ts'

type Props = Pick<State, 'page' | 'ask' | 'files' | 'settings'>

const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(bytes < 1e7 ? 1 : 0)} MB`

export function RecordedFiles(props: Props): JSX.Element {
  const { page, ask, files, settings } = props
  const [answer, { refetch }] = createResource(
    () => ({ sessionId: page.shown() }),
    request => ask('recordedFiles', request),
  )
  const [isConfirming, setConfirming] = createSignal(false)
  const [error, setError] = createSignal<Failure>()
  let heading: HTMLElement | undefined

  async function changed(failure: Failure | undefined): Promise<void> {
    setError(failure)
    setConfirming(false)
    heading?.focus()
    await Promise.all([refetch(), files.refresh()])
  }

  return (
    <>
      <h3 ref={element => (heading = element)} tabindex="-1">
        {t('recordedFiles')}
      </h3>
      <Alert text={explain(error() ?? failureIn(answer()))} />
      <Show when={valueIn(answer())}>
        {now => (
          <>
            <div class="ce-bar">
              <p class="ce-quiet">{t('recordedSize', megabytes(now().bytes))}</p>
              <button
                type="button"
                class="ce-button"
                data-outline
                disabled={now().bytes === 0}
                aria-expanded={isConfirming()}
                onClick={() => setConfirming(!isConfirming())}
              >
                {t('clear')}
              </button>
            </div>
            <Show when={isConfirming()}>
              <div class="ce-bar ce-group">
                <p class="ce-quiet">{t('clearWarning')}</p>
                <button
                  type="button"
                  class="ce-button"
                  data-outline
                  onClick={() => page.watch(ask('clearFiles', {}).then(failureIn).then(changed))}
                >
                  {t('clearForGood')}
                </button>
              </div>
            </Show>
            <Show when={settings.status()?.config?.files.record === 'off'}>
              <p class="ce-quiet">{t('gap-off')}</p>
            </Show>
            <Alert
              text={now().problem ? t('recordingFailed', now().problem) : now().full ? t('recordingFull') : undefined}
            />
            <For each={now().limited}>
              {({ folder, limit }) => (
                <p class="ce-quiet ce-warning">
                  <bdi>{folder}</bdi>: {t(`gap-${limit}`)}
                </p>
              )}
            </For>
            <Show when={now().restores.length > 0}>
              <h4>{t('pastRestores')}</h4>
              <For each={now().restores}>{restore => <Past {...props} restore={restore} onDone={changed} />}</For>
            </Show>
          </>
        )}
      </Show>
    </>
  )
}

function Past(
  props: Props & { restore: PastRestore; onDone(failure: Failure | undefined): Promise<void> },
): JSX.Element {
  const { page, ask, files, restore } = props
  const { sessionId } = restore
  const [isOpen, setOpen] = createSignal(false)
  const [ticks, setTicks] = createSignal<Ticks>()
  const [answer] = createResource(isOpen, () =>
    ask('filePlan', { sessionId, point: { kind: 'undo', restoreId: restore.id } }),
  )
  const undo = (plan: FilePlan): void => page.watch(files.restore(sessionId, plan, ticks()).then(props.onDone))

  return (
    <details class="ce-group ce-past" onToggle={event => setOpen(event.currentTarget.open)}>
      <summary>
        {t(restore.undoes ? 'pastUndo' : 'pastRestore', formatDate(restore.at))}: <bdi>{nameSome(restore.paths)}</bdi>
      </summary>
      <Alert text={explain(failureIn(answer()))} />
      <Show when={valueIn(answer())}>
        {plan => (
          <Show when={plan().files.length > 0} fallback={<p class="ce-quiet">{t('nothingToUndo')}</p>}>
            <FileReview
              {...{ ask, sessionId }}
              plan={plan()}
              hint={t('reviewHintUndo')}
              ticks={ticks()}
              onTick={setTicks}
            />
            <button
              type="button"
              class="ce-button"
              data-outline
              disabled={files.isRestoring() || !plan().files.some(file => isTicked(file, ticks()))}
              onClick={() => undo(plan())}
            >
              {t('undoRestore')}
            </button>
          </Show>
        )}
      </Show>
    </details>
  )
}
