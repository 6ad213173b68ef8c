import { For, Show, type JSX } from 'solid-js'
import type { Notice, Notices } from '../state/notices.ts'
import { t } from '../text/index.ts'
import { IconButton } from './controls.tsx'

const wordsOf = (notice: Notice | undefined): string | undefined => notice && t(notice.key, notice.value)

/** Live regions are heard only if they exist beforehand, so these outlive the rows that a switch replaces. */
export function NoticeArea(props: { notices: Notices }): JSX.Element {
  return (
    <div class="ce-notices">
      <div class="ce-hidden" aria-live="polite">
        {wordsOf(props.notices.announced())}
      </div>
      <div aria-live="polite">
        <For each={props.notices.shown()}>
          {notice => (
            <div class="ce-toast">
              <span>{wordsOf(notice)}</span>
              <Show when={notice.undo}>
                <button type="button" class="ce-button" onClick={() => notice.undo?.()}>
                  {t('undo')}
                </button>
              </Show>
              <IconButton icon="close" label={t('dismiss')} plain onClick={() => props.notices.dismiss(notice)} />
            </div>
          )}
        </For>
      </div>
    </div>
  )
}
