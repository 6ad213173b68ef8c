import { createResource, createSignal, For, Show, type JSX } from 'solid-js'
import type { Failure } from '../../core/failure.ts'
import type { HiddenVersion } from '../../core/replies.ts'
import { failureIn, valueIn } from '../state/ask.ts'
import type { State } from '../state/index.ts'
import { explain, formatDate, t } from '../text/index.ts'
import { Alert } from '../ui/controls.tsx'
import { inOneLine } from '../versions/facts.ts'
import { ListedRow } from './ListedRow.tsx'

/** Draws nothing for someone who has hidden none. */
export function HiddenVersions({ page, ask, notices }: Pick<State, 'page' | 'ask' | 'notices'>): JSX.Element {
  const [listed, { refetch }] = createResource(() => ask('listHidden', {}))
  const versions = (): HiddenVersion[] => valueIn(listed()) ?? []
  const [problem, setProblem] = createSignal<Failure>()
  const [hasShownAny, setShownAny] = createSignal(false)
  let heading: HTMLElement | undefined

  async function show({ sessionId, messageId }: HiddenVersion): Promise<void> {
    const result = await ask('label', { sessionId, messageId, hidden: false })
    setProblem(failureIn(result))
    if (!result.ok) return
    setShownAny(true)
    notices.announce('versionShown')
    await refetch()
    heading?.focus({ preventScroll: true })
  }

  return (
    <Show when={versions().length > 0 || hasShownAny()}>
      <h3 ref={element => (heading = element)} tabindex="-1">
        {t('hiddenVersions')}
      </h3>
      <Alert text={explain(problem())} />
      <Show when={versions().length > 0} fallback={<p class="ce-quiet">{t('noneHidden')}</p>}>
        <div class="ce-group">
          <ul>
            <For each={versions()}>
              {version => (
                <ListedRow
                  title={<bdi>{inOneLine(version.name, version.excerpt)}</bdi>}
                  details={
                    <>
                      <bdi>{page.session(version.sessionId)?.title}</bdi> · {formatDate(version.time)}
                    </>
                  }
                  button={t('showVersion')}
                  description={version.name || version.excerpt}
                  onPress={() => page.watch(show(version))}
                />
              )}
            </For>
          </ul>
        </div>
      </Show>
    </Show>
  )
}
