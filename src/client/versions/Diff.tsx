import { createSignal, For, onMount, Show, type JSX } from 'solid-js'
import { t } from '../text/index.ts'
import type { DiffPart } from './word-diff.ts'

/** How many stretches are drawn at a time. Tens of thousands would hold the page for seconds. */
const PAGE = 300
/** How many characters are drawn at each end of a long unchanged or changed stretch. */
const ENDS = { same: 200, removed: 5000, added: 5000 }

export function Diff(props: { parts: DiffPart[] }): JSX.Element {
  function shortened({ kind, text }: DiffPart): JSX.Element {
    const ends = ENDS[kind]
    if (text.length < 3 * ends) return text
    const gap = <span class="ce-badge">{t(kind === 'same' ? 'unchanged' : 'omitted', text.length - 2 * ends)}</span>
    return [text.slice(0, ends).toWellFormed(), gap, text.slice(-ends).toWellFormed()]
  }
  const [limit, setLimit] = createSignal(PAGE)
  let element: HTMLElement | undefined
  onMount(() => element?.scrollIntoView({ block: 'nearest' }))

  return (
    <>
      <p ref={paragraph => (element = paragraph)} class="ce-diff" dir="auto">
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
        <button type="button" class="ce-button" onClick={() => setLimit(shown => shown + PAGE)}>
          {t('showMore')}
        </button>
      </Show>
      <Show when={props.parts.every(part => part.kind === 'same')}>
        <p class="ce-quiet">{t('samePrompt')}</p>
      </Show>
    </>
  )
}
