import { For, type JSX } from 'solid-js'
import { Dynamic } from 'solid-js/web'
import type { Snippet } from '../../core/snippet.ts'

const TAGS = { same: 'span', added: 'mark', found: 'mark', removed: 's' } as const

export function SnippetText(props: { snippet: Snippet }): JSX.Element {
  return (
    <bdi class="ce-snippet">
      <For each={props.snippet}>
        {({ kind, text }) => (
          <Dynamic component={TAGS[kind]} data-kind={kind}>
            {text}
          </Dynamic>
        )}
      </For>
    </bdi>
  )
}
