// One version in the tree: what sets it apart, and its buttons.
import { createMemo, createSignal, onCleanup, onMount, Show, type JSX } from 'solid-js'
import type { Outcome } from '../../core/log/prompts.ts'
import type { OutlineRow } from '../../core/versions/outline.ts'
import { MAX_NAME_LENGTH, type Label } from '../../core/versions/version.ts'
import type { VersionList } from '../state/version-list.ts'
import { formatDate, t } from '../text/index.ts'
import { IconButton } from '../ui/controls.tsx'
import { isComposing } from '../ui/input-method.ts'
import { SnippetText } from '../ui/SnippetText.tsx'
import { filesText, inOneLine, outcomeText, placeOf } from './facts.ts'
import { MAX_COLUMN } from './rails.ts'

interface TreeRowProps {
  list: VersionList
  row: OutlineRow
  index: number
  /** Absent among search results, which are a flat list. */
  rails: string | undefined
  isActive: boolean
  isPicked: boolean
  onFocus(): void
  onPick(): void
  /** The row is gone, and the focus with it. */
  onFocusLost(): void
}

export function TreeRow(props: TreeRowProps): JSX.Element {
  const { list } = props
  const version = createMemo(() => props.row.version)
  const label = (): Label => list.labelOf(version())
  const isHere = (): boolean => list.here()?.id === version().id
  const columns = (): number => (props.rails === undefined ? 1 : Math.min(props.row.depth, MAX_COLUMN) + 1)
  const outcome = (): Outcome | undefined =>
    list.isWorking(props.row.session) && !props.row.current ? 'running' : list.detailsOf(version())?.outcome
  const [isNaming, setNaming] = createSignal(false)
  const toggleHidden = (): void => list.setHidden(version(), !label().hidden)
  let item: HTMLElement | undefined
  onCleanup(() => item?.contains(document.activeElement) && props.onFocusLost())

  function facts(): string {
    const { answers, position, model, time } = version()
    const { changes } = list.detailsOf(version()) ?? {}
    return inOneLine(
      changes?.length === 0 && t('sameText'),
      model,
      filesText(list.filesOf(answers)),
      t('messageNumber', position + 1),
      formatDate(time),
    )
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.target !== item) return
    if (event.key === 'F2') setNaming(true)
    if (event.key === 'Delete' && !event.repeat) toggleHidden()
  }

  function endNaming(name: string | undefined, refocus: boolean): void {
    if (!isNaming()) return
    setNaming(false)
    if (name !== undefined && name !== (label().name ?? '')) list.name(version(), name)
    if (refocus) item?.focus()
  }

  return (
    <div
      ref={element => (item = element)}
      style={{ '--index': props.index, '--columns': columns() }}
      role="treeitem"
      tabindex={props.isActive ? 0 : -1}
      aria-level={props.row.depth + 1}
      aria-posinset={props.row.number}
      aria-setsize={props.row.of}
      aria-current={isHere()}
      aria-selected={props.isPicked}
      data-on-path={props.row.current || undefined}
      onFocusIn={props.onFocus}
      onKeyDown={onKeyDown}
      onClick={({ target }) => target.closest('button, input, label') || list.go(version())}
    >
      <svg class="ce-rails" viewBox={`0 0 ${columns()} 2`} preserveAspectRatio="none" aria-hidden="true">
        <path d={props.rails} />
      </svg>
      <span class="ce-number">{placeOf(props.row)}</span>
      <span class="ce-what">
        <Show when={!isNaming()} fallback={<NameBox name={label().name} onEnd={endNaming} />}>
          <Show when={label().name}>
            <strong dir="auto">{label().name}</strong>{' '}
          </Show>
          <SnippetText snippet={list.snippetOf(version())} />
        </Show>
      </span>
      <span class="ce-facts ce-quiet">
        <Show when={isHere()}>
          <span class="ce-badge" data-here>
            {t('current')}
          </span>
        </Show>
        <Show when={label().hidden}>
          <span class="ce-badge">{t('hidden')}</span>
        </Show>
        <Show when={outcome()}>
          {ended => (
            <span class="ce-outcome" data-outcome={ended()}>
              {outcomeText(ended())}
            </span>
          )}
        </Show>
        <span>{facts()}</span>
      </span>
      <span class="ce-row-actions">
        <IconButton
          icon="tag"
          label={t('nameVersion')}
          plain
          skipsTab={!props.isActive}
          onClick={() => setNaming(true)}
        />
        <IconButton
          icon={label().hidden ? 'show' : 'hide'}
          label={t(label().hidden ? 'showVersion' : 'hideVersion')}
          plain
          skipsTab={!props.isActive}
          onClick={event => event.detail > 1 || toggleHidden()}
        />
        <label class="ce-pick">
          <input
            type="checkbox"
            tabindex="-1"
            aria-label={t('compare', placeOf(props.row))}
            checked={props.isPicked}
            onChange={props.onPick}
          />
        </label>
      </span>
    </div>
  )
}

/** Enter or leaving it keeps the name, and Esc does not. */
function NameBox(props: {
  name: string | undefined
  onEnd(name: string | undefined, refocus: boolean): void
}): JSX.Element {
  const { name = '', onEnd } = props
  return (
    <input
      ref={box => onMount(() => (box.focus(), box.select()))}
      class="ce-name"
      aria-label={t('versionName')}
      maxlength={MAX_NAME_LENGTH}
      dir="auto"
      value={name}
      onBlur={({ currentTarget }) => onEnd(currentTarget.value, false)}
      onKeyDown={event => {
        if (!['Enter', 'Escape'].includes(event.key) || isComposing(event)) return
        event.stopPropagation()
        onEnd(event.key === 'Enter' ? event.currentTarget.value : undefined, true)
      }}
    />
  )
}
