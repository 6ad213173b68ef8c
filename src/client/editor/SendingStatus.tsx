import { Show, type JSX } from 'solid-js'
import type { Send } from '../state/sending.ts'
import { t } from '../text/index.ts'

/** The progress of a send, and the way out of a slow one. */
export function SendingStatus(props: { send: Send | undefined }): JSX.Element {
  return (
    <Show when={props.send}>
      <div class="ce-sending">
        <span role="status">{t(props.send?.rewrite ? `doing-${props.send.rewrite}` : 'sending')}</span>
        <Show when={props.send?.phase === 'slow'}>
          <button type="button" class="ce-button" data-outline onClick={() => props.send?.stopWaiting()}>
            {t('stopWaiting')}
          </button>
        </Show>
      </div>
    </Show>
  )
}
