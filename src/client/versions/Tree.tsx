// The conversation's versions as a tree with one tab stop.
import { createSignal, For, onMount, Show, type JSX } from 'solid-js'
import type { OutlineRow } from '../../core/versions/outline.ts'
import type { MessageVersion } from '../../core/versions/tree.ts'
import { t } from '../text/index.ts'

export interface TreeRow extends OutlineRow {
  index: number
  details(): string
}

interface TreeProps {
  rows: TreeRow[]
  /** Message ids. */
  picked: string[]
  /** Session ids. */
  working: string[]
  onPick(id: string): void
  onGo(version: MessageVersion): void
}

const PAGE = 10

export function Tree(props: TreeProps): JSX.Element {
  const [active, setActive] = createSignal(
    Math.max(
      0,
      props.rows.findLastIndex(row => row.current),
    ),
  )
  const isActive = (index: number): boolean => index === Math.min(active(), props.rows.length - 1)
  const items: HTMLElement[] = []
  // Of hundreds of rows, those around the active one are drawn first, and the rest after they are painted.
  const [painted, setPainted] = createSignal(false)
  const drawn = (): TreeRow[] =>
    painted() ? props.rows : props.rows.filter(({ index }) => Math.abs(index - active()) <= 3 * PAGE)
  const showActive = (): void => items[active()]?.scrollIntoView({ block: 'nearest' })
  onMount(() => {
    showActive()
    requestAnimationFrame(() =>
      setTimeout(() => {
        setPainted(true)
        showActive()
      }),
    )
  })

  function onKeyDown(event: KeyboardEvent, { version, depth, index }: TreeRow): void {
    const moves: Record<string, number> = {
      ArrowDown: index + 1,
      ArrowUp: index - 1,
      PageDown: index + PAGE,
      PageUp: index - PAGE,
      Home: 0,
      End: Infinity,
      ArrowRight: props.rows[index + 1]?.depth === depth + 1 ? index + 1 : index,
      ArrowLeft: depth > 0 ? props.rows.findLastIndex((row, at) => at < index && row.depth < depth) : index,
    }
    const move = moves[event.key]
    if (move !== undefined) items[Math.max(0, Math.min(move, props.rows.length - 1))]?.focus()
    else if (event.key === 'Enter') props.onGo(version)
    else if (event.key === ' ') props.onPick(version.id)
    else return
    event.preventDefault()
  }

  return (
    <div class="ce-tree" role="tree" aria-label={t('versions')} aria-multiselectable="true">
      <For each={drawn()}>
        {row => (
          <div
            ref={item => (items[row.index] = item)}
            style={{ '--depth': row.depth }}
            role="treeitem"
            tabindex={isActive(row.index) ? 0 : -1}
            aria-level={row.depth + 1}
            aria-posinset={row.number}
            aria-setsize={row.of}
            aria-current={row.current}
            aria-selected={props.picked.includes(row.version.id)}
            onFocus={() => setActive(row.index)}
            onKeyDown={event => onKeyDown(event, row)}
            onClick={() => props.onGo(row.version)}
          >
            <span class="ce-number">
              {row.number}/{row.of}
            </span>
            <span class="ce-lines">
              <bdi>{row.version.excerpt}</bdi>
              <span class="ce-quiet">{row.details()}</span>
            </span>
            <Show when={props.working.includes(row.session)}>
              <span class="ce-badge" data-working>
                {t('working')}
              </span>
            </Show>
            <Show when={row.current}>
              <span class="ce-badge">{t('current')}</span>
            </Show>
            <label class="ce-pick" onClick={event => event.stopPropagation()}>
              <input
                type="checkbox"
                tabindex="-1"
                aria-label={t('compare', `${row.number}/${row.of}`)}
                checked={props.picked.includes(row.version.id)}
                onChange={() => props.onPick(row.version.id)}
              />
            </label>
          </div>
        )}
      </For>
    </div>
  )
}
