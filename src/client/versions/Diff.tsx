import { createSignal, For, onMount, Show, type JSX } from 'solid-js'
import { t } from '../text/index.ts'
import type { DiffPart } from '../../core/versions/word-diff.ts'

/** How many stretches are drawn at a time. Tens of thousands would hold the page for seconds. */
const PAGE = 300
/** How many characters are drawn at each end of a long unchanged or changed stretch. */
const ENDS = { same: 200, removed: 5000, added: 5000 }

/** A changed line break would otherwise leave no mark. */
const marked = (kind: DiffPart['kind'], text: string): string =>
  kind === 'same' ? text : text.replaceAll('\n', kind === 'added' ? '↵\n' : '↵')

export function Diff(props: { parts: DiffPart[] }): JSX.Element {
  function shortened({ kind, text }: DiffPart): JSX.Element {
    const ends = ENDS[kind]
    if (text.length < 3 * ends) return marked(kind, text)
    const gap = <span class="ce-badge">{t(kind === 'same' ? 'unchanged' : 'omitted', text.length - 2 * ends)}</span>
    return [marked(kind, text.slice(0, ends).toWellFormed()), gap, marked(kind, text.slice(-ends).toWellFormed())]
  }
  const [limit, setLimit] = createSignal(PAGE)
  let element: HTMLElement | undefined
  onMount(() => element?.scrollIntoView({ block: 'nearest' }))

  function showMore(): void {
    // After the last page, the button is gone.
    if (setLimit(shown => shown + PAGE) >= props.parts.length) element?.focus({ preventScroll: true })
  }

  return (
    <>
      <p ref={paragraph => (element = paragraph)} class="ce-diff" dir="auto" tabindex="-1">
        <For each={props.parts.slice(0, limit())}>
          {part =>
            part.kind === 'same' ? (
              shortened(part)
            ) : part.kind === 'added' ? (
              <ins>{shortened(part)}</ins>
            ) : (
              <del>{shortened(part)}</del>
            )
          }
        </For>
      </p>
      <Show when={props.parts.length > limit()}>
        <button type="button" class="ce-button" onClick={showMore}>
          {t('showMore')}
        </button>
      </Show>
      <Show when={props.parts.every(part => part.kind === 'same')}>
        <p class="ce-quiet">{t('samePrompt')}</p>
      </Show>
    </>
  )
}
