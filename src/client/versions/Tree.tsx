// The conversation's versions as a tree with one tab stop. Of thousands of rows, only those near the view are drawn.
import { createEffect, createMemo, createSignal, For, on, Show, type JSX } from 'solid-js'
import type { OutlineRow } from '../../core/versions/outline.ts'
import type { VersionList } from '../state/version-list.ts'
import { t } from '../text/index.ts'
import { railsOf } from './rails.ts'
import { TreeRow } from './TreeRow.tsx'

interface TreeProps {
  list: VersionList
  rows: OutlineRow[]
  /** Message ids. */
  picked: string[]
  ref(tree: HTMLElement): void
  onPick(id: string): void
}

const PAGE = 10
/** How many rows are drawn on each side of the middle of the view. */
const REACH = 40

export function Tree(props: TreeProps): JSX.Element {
  const { list } = props
  const ids = createMemo(() => props.rows.map(({ version }) => version.id))
  const indexes = createMemo(() => new Map(ids().map((id, index) => [id, index])))
  const isSearching = createMemo(() => list.found() !== undefined)
  const rails = createMemo(() => (isSearching() ? [] : railsOf(props.rows)))
  const within = (index: number): number => Math.max(0, Math.min(index, props.rows.length - 1))

  const [activeId, setActiveId] = createSignal(list.here()?.id)
  /** When the active row goes, the one in its place takes over. */
  const active = createMemo<number>(before => indexes().get(activeId() ?? '') ?? within(before), 0)
  const [middle, setMiddle] = createSignal(active())
  const drawn = createMemo(() => {
    const near = within(middle())
    // The active row stays, so that scrolling does not take the focus away.
    return ids().filter((_, index) => Math.abs(index - near) <= REACH || index === active())
  })

  let tree: HTMLElement | undefined
  const activeRow = (): HTMLElement | null | undefined => tree?.querySelector('[role=treeitem][tabindex="0"]')

  function moveTo(index: number): void {
    setActiveId(ids()[within(index)])
    activeRow()?.focus()
  }

  createEffect(
    on(isSearching, searching => {
      if (searching) tree?.scrollTo(0, 0)
      else activeRow()?.scrollIntoView({ block: 'nearest' })
    }),
  )

  function onKeyDown(event: KeyboardEvent): void {
    const [index, row] = [active(), props.rows[active()]]
    if (!row || event.target !== activeRow() || event.altKey || event.ctrlKey || event.metaKey) return
    const moves: Record<string, number> = {
      ArrowDown: index + 1,
      ArrowUp: index - 1,
      PageDown: index + PAGE,
      PageUp: index - PAGE,
      Home: 0,
      End: Infinity,
      ArrowRight: props.rows[index + 1]?.depth === row.depth + 1 ? index + 1 : index,
      ArrowLeft: row.depth > 0 ? props.rows.findLastIndex(({ depth }, at) => at < index && depth < row.depth) : index,
    }
    const move = moves[event.key]
    if (move !== undefined) moveTo(move)
    else if (event.key === 'Enter') list.go(row.version)
    else if (event.key === ' ') props.onPick(row.version.id)
    else return
    event.preventDefault()
  }

  return (
    <div
      ref={element => props.ref((tree = element))}
      class="ce-tree"
      style={{ '--rows': props.rows.length }}
      role="tree"
      aria-label={t('versions')}
      aria-multiselectable="true"
      onKeyDown={onKeyDown}
      onScroll={({ currentTarget: { scrollTop, clientHeight, scrollHeight } }) =>
        setMiddle(Math.round(((scrollTop + clientHeight / 2) / scrollHeight) * props.rows.length))
      }
    >
      <For each={drawn()}>
        {id => (
          <Show when={props.rows[indexes().get(id) ?? -1]}>
            {row => (
              <TreeRow
                list={list}
                row={row()}
                index={indexes().get(id) ?? 0}
                rails={rails()[indexes().get(id) ?? 0]}
                isActive={ids()[active()] === id}
                isPicked={props.picked.includes(id)}
                onFocus={() => setActiveId(id)}
                onPick={() => props.onPick(id)}
                onFocusLost={() => queueMicrotask(() => moveTo(active()))}
              />
            )}
          </Show>
        )}
      </For>
    </div>
  )
}
