import { createEffect, createMemo, For, on, Show, type JSX } from 'solid-js'
import type { ArchivedSession } from '../../core/replies.ts'
import { createArchive } from '../state/archive.ts'
import type { State } from '../state/index.ts'
import { explain, formatDate, t } from '../text/index.ts'
import { Alert, SearchBox } from '../ui/controls.tsx'
import { SnippetText } from '../ui/SnippetText.tsx'
import { ListedRow } from './ListedRow.tsx'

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

  const undo = (): void => page.watch(archive.undo().then(() => heading?.focus({ preventScroll: true })))

  /** Where the rows that "Show more" brings begin. They take the focus when that button goes. */
  let firstNew: number | undefined
  function showMore(): void {
    firstNew = archive.shown().length
    archive.showMore()
  }
  createEffect(
    on(archive.shown, () => {
      if (firstNew === undefined || document.activeElement !== document.body) return
      const buttons = heading?.closest('section')?.querySelectorAll<HTMLElement>('.ce-group li button')
      buttons?.[firstNew]?.focus({ preventScroll: true })
    }),
  )

  const Row = (row: { session: ArchivedSession; label: string | undefined }): JSX.Element => (
    <ListedRow
      title={<SnippetText snippet={archive.snippetOf(row.session) ?? [{ kind: 'same', text: row.label ?? '' }]} />}
      details={formatDate(row.session.time || (page.session(row.session.sessionId)?.promptedAt ?? 0))}
      button={t('restore')}
      description={row.label}
      onPress={() => restore(row.session)}
    />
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
      <div class="ce-bar ce-restored">
        <Show when={archive.ownCount()}>{count => <p class="ce-quiet">{t('wouldRestore', count())}</p>}</Show>
        <Show when={archive.restored().length}>
          {count => (
            <>
              <p class="ce-quiet">{t('restoredCount', count())}</p>
              <button type="button" class="ce-button" data-outline onClick={undo}>
                {t('undo')}
              </button>
            </>
          )}
        </Show>
      </div>
      <Alert text={problem()} />
      <Show when={!archive.all()?.length && !problem()}>
        <p class="ce-quiet">{t(archive.all() ? 'noneArchived' : 'loading')}</p>
      </Show>
      <Show when={archive.all()?.length}>
        <SearchBox label={t('search')} onSearch={archive.search} />
        <Show when={archive.shown().length === 0 || archive.unread() > 0}>
          <p class="ce-quiet">{archive.unread() > 0 ? t('stillReading', archive.unread()) : t('noMatch')}</p>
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
          <button type="button" class="ce-button" onClick={showMore}>
            {t('showMore')}
          </button>
        </Show>
      </Show>
    </>
  )
}
