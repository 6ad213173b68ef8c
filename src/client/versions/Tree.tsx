// The conversation's versions as a tree with one tab stop.
import { createSignal, For, onMount, Show, type JSX } from 'solid-js'
import type { OutlineRow } from '../../core/outline.ts'
import type { Version } from '../../core/version-tree.ts'
import type { PanelTranslate } from '../text/panels.ts'

export interface TreeRow extends OutlineRow {
  details: string
}

interface TreeProps {
  t: PanelTranslate
  rows: TreeRow[]
  /** Message ids. */
  picked: string[]
  /** Session ids. */
  working: string[]
  onPick(id: string): void
  onGo(version: Version): void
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
  // Of hundreds of rows, those around the active one are filled first, and the rest after they are painted.
  const [painted, setPainted] = createSignal(false)
  const isFilled = (index: number): boolean => painted() || Math.abs(index - active()) <= 2 * PAGE
  onMount(() => {
    items[active()]?.scrollIntoView({ block: 'nearest' })
    requestAnimationFrame(() => setTimeout(() => setPainted(true)))
  })

  function onKeyDown(event: KeyboardEvent, { version, depth }: TreeRow, index: number): void {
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
    <div class="ce-tree" role="tree" aria-label={props.t('versions')} aria-multiselectable="true">
      <For each={props.rows}>
        {(row, index) => (
          <div
            ref={item => {
              items[index()] = item
              // The `style` attribute would add Solid's helper for it to the script that every page loads.
              item.style.setProperty('--depth', `${row.depth}`)
            }}
            role="treeitem"
            tabindex={isActive(index()) ? 0 : -1}
            aria-level={row.depth + 1}
            aria-posinset={row.number}
            aria-setsize={row.of}
            aria-current={row.current}
            aria-selected={props.picked.includes(row.version.id)}
            onFocus={() => setActive(index())}
            onKeyDown={event => onKeyDown(event, row, index())}
            onClick={() => props.onGo(row.version)}
          >
            <Show when={isFilled(index())}>
              <span class="ce-number">
                {row.number}/{row.of}
              </span>
              <span class="ce-lines">
                <bdi>{row.version.excerpt}</bdi>
                <span class="ce-quiet">{row.details}</span>
              </span>
              <Show when={props.working.includes(row.session)}>
                <span class="ce-badge" data-working>
                  {props.t('working')}
                </span>
              </Show>
              <Show when={row.current}>
                <span class="ce-badge">{props.t('current')}</span>
              </Show>
              <label class="ce-pick" onClick={event => event.stopPropagation()}>
                <input
                  type="checkbox"
                  tabindex="-1"
                  aria-label={props.t('compare', `${row.number}/${row.of}`)}
                  checked={props.picked.includes(row.version.id)}
                  onChange={() => props.onPick(row.version.id)}
                />
              </label>
            </Show>
          </div>
        )}
      </For>
    </div>
  )
}
