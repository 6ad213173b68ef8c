// The buttons at the end of a turn.
import { Show, type JSX } from 'solid-js'
import type { MessageRequest } from '../../core/endpoints.ts'
import { SendingStatus } from '../editor/SendingStatus.tsx'
import { draftKeyOf } from '../state/editing.ts'
import type { Send } from '../state/sending.ts'
import { t } from '../text/index.ts'
import { IconButton } from '../ui/controls.tsx'
import { idOf, MoreActions, type TurnProps } from './MoreActions.tsx'

/** `isBesideMessage`: the turn has nothing to show, so they stand beside its message, which has its own pencil. */
export function TurnActions(props: TurnProps & { isBesideMessage?: boolean }): JSX.Element {
  const { turn, editing, sending } = props
  const busy = (): boolean => sending.in(turn.sessionId) !== undefined
  const prompt = (): MessageRequest | undefined => (editing.allows(turn.sessionId) ? turn.prompt : undefined)
  const removal = (send = sending.in(turn.sessionId)): Send | undefined =>
    send?.message.id === draftKeyOf({ kind: 'remove', id: idOf(turn) }) ? send : undefined
  return (
    <>
      <Show keyed when={prompt()}>
        {request => (
          <>
            <Show when={!props.isBesideMessage}>
              <IconButton
                icon="pencil"
                label={t('editTurn')}
                disabled={busy()}
                onClick={() => editing.editTurn(request)}
              />
            </Show>
            <IconButton icon="retry" label={t('retry')} disabled={busy()} onClick={() => editing.retry(request)} />
          </>
        )}
      </Show>
      <MoreActions {...props} prompt={prompt()} />
      <Show when={removal()}>
        <div class="ce-removing">
          <SendingStatus send={removal()} />
        </div>
      </Show>
    </>
  )
}
