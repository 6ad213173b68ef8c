import { Show, type JSX } from 'solid-js'
import { FileChoice } from '../files/FileChoice.tsx'
import type { Ask } from '../state/ask.ts'
import type { OpenEditor } from '../state/editing.ts'
import type { LivePlan } from '../state/live-plan.ts'

/** The choice about files, if the plan of an open editor has any. */
export function PlannedFiles({ ask, open, live }: { ask: Ask; open: OpenEditor; live: LivePlan }): JSX.Element {
  return (
    <Show when={live.files()}>
      {changed => (
        <FileChoice
          ask={ask}
          sessionId={open.sessionId}
          plan={changed()}
          restores={live.restores()}
          ticks={open.draft().changes.ticks}
          onSwitch={on => open.change({ restoreFiles: on === live.usuallyRestores() ? undefined : on })}
          onTick={ticks => open.change({ ticks })}
        />
      )}
    </Show>
  )
}
