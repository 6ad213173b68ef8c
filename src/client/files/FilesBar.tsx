// Above the composer, when the disk is not as this version left it, or has just been restored.
import { createEffect, createSignal, on, Show, type JSX } from 'solid-js'
import type { Failure } from '../../core/failure.ts'
import type { FilePlan, VersionFiles } from '../../core/files/types.ts'
import { isTicked, type Ticks } from '../state/file-ticks.ts'
import type { State } from '../state/index.ts'
import { explain, t } from '../text/index.ts'
import { Alert } from '../ui/controls.tsx'
import { FileReview } from './FileReview.tsx'

interface FilesBarProps extends Pick<State, 'page' | 'ask' | 'files'> {
  sessionId: string
}

type Action = 'restore' | 'undo'

export function FilesBar({ page, ask, files, sessionId }: FilesBarProps): JSX.Element {
  const [reviewing, setReviewing] = createSignal<Action>()
  const [ticks, setTicks] = createSignal<Ticks>()
  const [error, setError] = createSignal<Failure>()
  let region: HTMLElement | undefined

  const undo = (): VersionFiles['undo'] => files.of(sessionId)?.undo
  // A turn that runs has been told of the differences, and makes the disk this version's.
  function differing(): FilePlan | undefined {
    const plan = files.of(sessionId)?.plan
    return plan?.files.length && !page.isRunning(sessionId) ? plan : undefined
  }
  const planOf = (action: Action | undefined): FilePlan | undefined =>
    action && (action === 'undo' ? undo()?.plan : differing())

  function review(action: Action | undefined): void {
    setReviewing(action)
    setTicks(undefined)
    setError(undefined)
  }
  createEffect(
    on(
      () => planOf(reviewing()),
      plan => plan || setReviewing(undefined),
    ),
  )

  createEffect(() => {
    if (files.offered() !== sessionId || !files.of(sessionId)) return
    files.offer(undefined)
    if (differing()) review('restore')
  })

  async function act(action: Action): Promise<void> {
    const plan = planOf(action)
    if (!plan || files.isRestoring()) return
    // One click is enough only if it does all of it, and there is nothing to warn of.
    const isPlain = plan.files.every(file => file.selected) && plan.gaps.length === 0 && !plan.git
    if (reviewing() !== action && !isPlain) return review(action)
    const chosen = reviewing() === action ? ticks() : undefined
    if (!plan.files.some(file => isTicked(file, chosen))) return void region?.querySelector('input')?.focus()
    // The button may be about to go.
    region?.focus()
    const failure = await files.restore(sessionId, plan, chosen)
    if (failure) setError(failure)
    else review(undefined)
  }

  function summary(): string {
    const progress = files.progress()
    if (progress) return t('restoring', `${progress.done} / ${progress.total}`)
    const [plan, past] = [differing(), undo()]
    const restored =
      past && t(past.restore.state === 'done' ? 'filesRestored' : 'filesStranded', past.restore.paths.length)
    return [restored, plan && t('filesDiffer', plan.files.length)].filter(Boolean).join(' · ')
  }

  const ActionButton = (props: { action: Action; label: string }): JSX.Element => (
    <Show when={planOf(props.action)}>
      <button
        type="button"
        class="ce-button"
        data-outline
        aria-disabled={files.isRestoring()}
        onClick={() => page.watch(act(props.action))}
      >
        {props.label}
      </button>
    </Show>
  )

  return (
    <Show when={summary()}>
      <section
        ref={element => (region = element)}
        class="ce-files"
        aria-label={t('files')}
        tabindex="-1"
        onKeyDown={event =>
          event.key === 'Escape' && reviewing() && (event.stopPropagation(), review(undefined), region?.focus())
        }
      >
        <div class="ce-bar">
          <p role="status">{summary()}</p>
          <div class="ce-file-actions">
            <Show when={differing() ?? undo()}>
              <button
                type="button"
                class="ce-button"
                aria-expanded={reviewing() !== undefined}
                onClick={() => {
                  review(reviewing() ? undefined : differing() ? 'restore' : 'undo')
                  if (reviewing()) page.watch(files.refresh())
                }}
              >
                {t('reviewFiles')}
              </button>
            </Show>
            <ActionButton action="undo" label={t('undoRestore')} />
            <ActionButton action="restore" label={t('restoreFiles')} />
          </div>
        </div>
        <Alert text={explain(error())} />
        <Show when={planOf(reviewing())}>
          {plan => (
            <FileReview
              {...{ ask, sessionId }}
              plan={plan()}
              hint={t(reviewing() === 'undo' ? 'reviewHintUndo' : 'reviewHint')}
              ticks={ticks()}
              onTick={setTicks}
            />
          )}
        </Show>
      </section>
    </Show>
  )
}
