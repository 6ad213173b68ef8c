import { createMemo, createSignal, For, Show, type JSX } from 'solid-js'
import type { Result } from '../../core/failure.ts'
import type { ArchivedOriginal } from '../../core/protocol.ts'
import type { Base } from '../base.ts'
import { Alert } from '../controls.tsx'
import { createLatest } from '../latest.ts'
import { createDateFormat, createPanelTranslate } from '../text/panels.ts'

const PAGE = 30

export function ArchivedOriginals(props: { base: Base }): JSX.Element {
  const { ask, dsh, explain, notices } = props.base
  const t = createPanelTranslate(dsh.language)
  const formatDate = createDateFormat(dsh.language)
  const [query, setQuery] = createSignal('')
  const [limit, setLimit] = createSignal(PAGE)
  const [error, setError] = createSignal<string>()
  let heading: HTMLElement | undefined

  function valueOf<Value>(result: Result<Value>): Value | undefined {
    setError(result.ok ? undefined : explain(result))
    return result.ok ? result.value : undefined
  }
  const list = async (most?: number): Promise<ArchivedOriginal[]> =>
    valueOf(await ask('listArchived', { limit: most })) ?? []

  // The first page comes alone. The whole list, which can be megabytes, waits for a search or a wish for more.
  const extent = createMemo(() => (query() === '' && limit() === PAGE ? PAGE + 1 : Infinity))
  const [restores, setRestores] = createSignal(0)
  const originals = createLatest(
    () => ({ most: extent(), restores: restores() }),
    ({ most }) => list(most === Infinity ? undefined : most),
  )

  const existing = createMemo(() => (originals() ?? []).filter(({ sessionId }) => dsh.session(sessionId)))
  // A rename reaches only later versions, so the newest one names the conversation.
  const newest = createMemo(
    () =>
      new Map(
        existing()
          .toReversed()
          .map(each => [each.conversation, each.sessionId]),
      ),
  )
  const titleOf = ({ conversation }: ArchivedOriginal): string | undefined =>
    dsh.session(newest().get(conversation) ?? '')?.title
  const matches = createMemo(() => {
    const words = query().toLowerCase().split(/\s+/)
    return existing().filter(original => {
      const searched = `${titleOf(original)} ${original.prompt}`.toLowerCase()
      return words.every(word => searched.includes(word))
    })
  })
  const groups = (): ArchivedOriginal[][] => [
    ...Map.groupBy(matches().slice(0, limit()), original => original.conversation).values(),
  ]
  const hasMore = (): boolean => matches().length > limit() || originals()?.length === extent()

  async function restore(some: ArchivedOriginal[]): Promise<void> {
    if (valueOf(await ask('restore', { sessionIds: some.map(original => original.sessionId) })) === undefined) return
    notices.announce(t('restored'))
    setRestores(count => count + 1)
    // The button that was pressed is gone.
    heading?.focus({ preventScroll: true })
  }

  return (
    <>
      <div class="ce-bar">
        <h3 ref={element => (heading = element)} tabindex="-1">
          {t('archived')}
        </h3>
        <button
          type="button"
          class="ce-button"
          data-outline
          disabled={!originals()?.length}
          onClick={async () => restore(await list())}
        >
          {t('restoreAll')}
        </button>
      </div>
      <Alert text={error()} />
      <Show when={originals()?.length} fallback={<p class="ce-quiet">{t(originals() ? 'noneArchived' : 'loading')}</p>}>
        <input
          type="search"
          class="ce-search"
          aria-label={t('search')}
          placeholder={t('search')}
          onInput={event => setQuery(event.currentTarget.value)}
        />
        <For each={groups()} fallback={<p class="ce-quiet">{t('noMatch')}</p>}>
          {group => (
            <div class="ce-group">
              <h4 dir="auto">{group[0] && titleOf(group[0])}</h4>
              <ul>
                <For each={group}>
                  {original => (
                    <li>
                      <span class="ce-lines">
                        <bdi>{original.prompt || t('unknownPrompt')}</bdi>
                        <span class="ce-quiet">
                          {formatDate(original.time || (dsh.session(original.sessionId)?.promptedAt ?? 0))}
                        </span>
                      </span>
                      <button
                        type="button"
                        class="ce-button"
                        data-outline
                        aria-description={original.prompt}
                        onClick={() => void restore([original])}
                      >
                        {t('restore')}
                      </button>
                    </li>
                  )}
                </For>
              </ul>
            </div>
          )}
        </For>
        <Show when={hasMore()}>
          <button type="button" class="ce-button" onClick={() => setLimit(shown => shown + 10 * PAGE)}>
            {t('showMore')}
          </button>
        </Show>
      </Show>
    </>
  )
}
