import { createMemo, createSignal, Show, type JSX } from 'solid-js'
import type { OutlineRow } from '../../core/versions/outline.ts'
import { createVersionList, type VersionListNeeds } from '../state/version-list.ts'
import { explain, t } from '../text/index.ts'
import { Alert, SearchBox, Switch } from '../ui/controls.tsx'
import { Comparison } from './Comparison.tsx'
import { ExportMenu } from './ExportMenu.tsx'
import { Tree } from './Tree.tsx'

export function VersionsTab(props: VersionListNeeds & { sessionId: string }): JSX.Element {
  const { sessionId, page, ask, conversation } = props
  const list = createVersionList(props, sessionId)
  const rows = (): OutlineRow[] => list.found() ?? list.all()
  let tree: HTMLElement | undefined

  function status(): string {
    if (!conversation.holds(sessionId)) return explain(conversation.problem()) ?? t('loading')
    if (list.all().length === 0) return t('noVersions')
    if (list.unread() > 0) return t('stillReading', list.unread())
    if (!list.found()) return t('versionsHint')
    return rows().length > 0 ? t('foundCount', rows().length) : t('noMatch')
  }

  const [picked, setPicked] = createSignal<string[]>([])
  const pick = (id: string): void =>
    void setPicked(ids => (ids.includes(id) ? ids.filter(other => other !== id) : [...ids.slice(-1), id]))
  const pair = createMemo(() => {
    const [older, newer] = list
      .all()
      .filter(row => picked().includes(row.version.id))
      .sort((one, other) => one.version.order - other.version.order)
    return older && newer && { older, newer }
  })
  /** A comparison starts afresh only for other versions, not for a new row of the same one. */
  const pairKey = (both = pair()): string | undefined =>
    both && [both.older, both.newer].flatMap(({ version, session }) => [version.id, session]).join()

  function closeComparison(): void {
    setPicked([])
    tree?.querySelector<HTMLElement>('[tabindex="0"]')?.focus()
  }

  return (
    <section class="ce-versions" aria-label={t('versions')}>
      <div class="ce-bar">
        <Show when={list.all().length > 0}>
          <SearchBox label={t('searchVersions')} onSearch={list.search} />
        </Show>
        <Show when={list.hiddenCount() > 0}>
          <Switch label={t('showHidden', list.hiddenCount())} on={list.showsHidden()} onChange={list.showHidden} />
        </Show>
        <ExportMenu list={list} />
      </div>
      <p class="ce-quiet" aria-live="polite">
        {status()}
      </p>
      <Alert text={explain(list.problem())} />
      <Show when={rows().length > 0}>
        <Tree ref={element => (tree = element)} list={list} rows={rows()} picked={picked()} onPick={pick} />
      </Show>
      <Show keyed when={pairKey()}>
        {_key => (
          <Show when={pair()}>
            {both => (
              <Comparison
                {...{ page, ask, list }}
                older={both().older}
                newer={both().newer}
                onClose={closeComparison}
              />
            )}
          </Show>
        )}
      </Show>
    </section>
  )
}
