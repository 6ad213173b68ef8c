import { createMemo, For, Show, type JSX } from 'solid-js'
import type { ArchivedSession } from '../../core/replies.ts'
import { createArchive } from '../state/archive.ts'
import type { State } from '../state/index.ts'
import { explain, formatDate, t } from '../text/index.ts'
import { Alert } from '../ui/controls.tsx'

export function ArchivedOriginals(props: Pick<State, 'page' | 'ask' | 'notices'>): JSX.Element {
  const { page } = props
  const archive = createArchive(props)
  let heading: HTMLElement | undefined

  const hasOurs = createMemo(() => archive.all()?.some(session => session.isOurs) ?? false)
  const ours = (): ArchivedSession[] => archive.shown().filter(session => session.isOurs)
  const others = (): ArchivedSession[] => archive.shown().filter(session => !session.isOurs)
  const problem = (): string | undefined => explain(archive.problem())

  // The button that was pressed is gone afterwards.
  const restore = (session?: ArchivedSession): void =>
    page.watch(archive.restore(session).then(done => done && heading?.focus({ preventScroll: true })))

  const Row = (row: { session: ArchivedSession; label: string | undefined }): JSX.Element => (
    <li>
      <span class="ce-lines">
        <bdi>{row.label}</bdi>
        <span class="ce-quiet">
          {formatDate(row.session.time || (page.session(row.session.sessionId)?.promptedAt ?? 0))}
        </span>
      </span>
      <button
        type="button"
        class="ce-button"
        data-outline
        aria-description={row.label}
        onClick={() => restore(row.session)}
      >
        {t('restore')}
      </button>
    </li>
  )

  return (
    <>
      <div class="ce-bar">
        <h3 ref={element => (heading = element)} tabindex="-1">
          {t('archived')}
        </h3>
        <button type="button" class="ce-button" data-outline disabled={!hasOurs()} onClick={() => restore()}>
          {t('restoreAll')}
        </button>
      </div>
      <Alert text={problem()} />
      <Show when={!archive.all()?.length && !problem()}>
        <p class="ce-quiet">{t(archive.all() ? 'noneArchived' : 'loading')}</p>
      </Show>
      <Show when={archive.all()?.length}>
        <input
          type="search"
          class="ce-search"
          aria-label={t('search')}
          placeholder={t('search')}
          onInput={event => archive.search(event.currentTarget.value)}
        />
        <Show when={archive.shown().length === 0}>
          <p class="ce-quiet">{t('noMatch')}</p>
        </Show>
        <For each={[...Map.groupBy(ours(), session => session.conversation).values()]}>
          {group => (
            <div class="ce-group">
              <h4 dir="auto">{group[0] && archive.titleOf(group[0])}</h4>
              <ul>
                <For each={group}>
                  {session => <Row session={session} label={session.prompt || t('unknownPrompt')} />}
                </For>
              </ul>
            </div>
          )}
        </For>
        <Show when={others().length > 0}>
          <details class="ce-group" open={ours().length === 0}>
            <summary>{t('otherArchived')}</summary>
            <ul>
              <For each={others()}>{session => <Row session={session} label={archive.titleOf(session)} />}</For>
            </ul>
          </details>
        </Show>
        <Show when={archive.hasMore()}>
          <button type="button" class="ce-button" onClick={archive.showMore}>
            {t('showMore')}
          </button>
        </Show>
      </Show>
    </>
  )
}
