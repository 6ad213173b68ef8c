// Says what happened when no editor is open to say it.
import { createSignal, For, type Accessor, type JSX } from 'solid-js'
import { IconButton } from './controls.tsx'
import type { Translate } from './text/index.ts'

const SHOWN_MS = 10_000

export interface Notices {
  /** A toast. */
  show(text: string): void
  /** For screen readers only. */
  announce(text: string): void
  dismiss(text: string): void
  shown: Accessor<string[]>
  announced: Accessor<string>
}

export function createNotices(): Notices {
  const [shown, setShown] = createSignal<string[]>([])
  const [announced, announce] = createSignal('')
  const dismiss = (text: string): void => void setShown(texts => texts.filter(other => other !== text))
  function show(text: string): void {
    if (shown().includes(text)) return
    setShown(texts => [...texts, text])
    setTimeout(() => dismiss(text), SHOWN_MS)
  }
  return { show, announce, dismiss, shown, announced }
}

/** Live regions are heard only if they exist beforehand, so these outlive the rows that a switch replaces. */
export function NoticeArea(props: { notices: Notices; t: Translate }): JSX.Element {
  return (
    <div class="ce-notices">
      <div class="ce-hidden" aria-live="polite">
        {props.notices.announced()}
      </div>
      <div aria-live="polite">
        <For each={props.notices.shown()}>
          {text => (
            <div class="ce-toast">
              <span>{text}</span>
              <IconButton icon="close" label={props.t('dismiss')} plain onClick={() => props.notices.dismiss(text)} />
            </div>
          )}
        </For>
      </div>
    </div>
  )
}
