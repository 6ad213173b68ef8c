import { Popper } from '@kobalte/core/popper'
import { createSignal, Show, type JSX } from 'solid-js'
import { t } from '../text/index.ts'
import { Options } from '../ui/Options.tsx'
import type { Completion } from './completion.ts'

/** Above the editor, as the composer's menu is, or below it where there is no room. */
export function Suggestions(props: { completion: Completion; anchor: HTMLElement | undefined }): JSX.Element {
  const { suggestions, highlight, pick } = props.completion
  const [list, setList] = createSignal<HTMLElement>()
  return (
    <Show when={suggestions().length > 0}>
      <Popper anchorRef={() => props.anchor} contentRef={list} placement="top-start" gutter={4} sameWidth fitViewport>
        <Popper.Positioner>
          <Options
            ref={setList}
            class="ce-menu ce-suggestions"
            label={t('suggestions')}
            options={suggestions()}
            highlight={highlight}
            sectionOf={({ section }) => section}
            onPick={pick}
          >
            {({ label, description }) => (
              <>
                <span>{label}</span>
                <span class="ce-quiet">{description}</span>
              </>
            )}
          </Options>
        </Popper.Positioner>
      </Popper>
    </Show>
  )
}
