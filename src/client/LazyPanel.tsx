import { Show, type JSX } from 'solid-js'
import type { Result } from '../core/failure.ts'
import type { Base } from './base.ts'
import { Alert } from './controls.tsx'
import { createLatest } from './latest.ts'

type Panels = typeof import('./panels.ts')

let loaded: Panels | undefined

async function load({ ask, dsh }: Base): Promise<Result<Panels>> {
  if (!loaded) {
    const code = await ask('panels', {})
    if (!code.ok) return code
    dsh.addChunk('panels', code.value)
    loaded = await import('./panels.ts')
  }
  return { ok: true, value: loaded }
}

/** Draws a surface from the lazy chunk, once that has come. */
export function LazyPanel(props: { base: Base; children(panels: Panels): JSX.Element }): JSX.Element {
  const result = createLatest(() => props.base, load)
  return (
    <Show keyed when={result()}>
      {panels =>
        panels.ok ? (
          [<style>{panels.value.styles}</style>, props.children(panels.value)]
        ) : (
          <Alert text={props.base.explain(panels)} />
        )
      }
    </Show>
  )
}
