// The buttons at the end of a turn.
import { Show, type JSX } from 'solid-js'
import { t } from '../text/index.ts'
import { IconButton } from '../ui/controls.tsx'
import { MoreActions, type TurnProps } from './MoreActions.tsx'

/** `isBesideMessage`: the turn has nothing to show, so they stand beside its message, which has its own pencil. */
export function TurnActions(props: TurnProps & { isBesideMessage?: boolean }): JSX.Element {
  const { turn, editing, sending } = props
  const busy = (): boolean => sending.in(turn.sessionId) !== undefined
  return (
    <Show keyed when={editing.allows(turn.sessionId) && turn.prompt}>
      {prompt => (
        <>
          <Show when={!props.isBesideMessage}>
            <IconButton
              icon="pencil"
              label={t('editTurn')}
              disabled={busy()}
              onClick={() => editing.editTurn(prompt)}
            />
          </Show>
          <IconButton icon="retry" label={t('retry')} disabled={busy()} onClick={() => editing.retry(prompt)} />
          <MoreActions {...props} prompt={prompt} />
        </>
      )}
    </Show>
  )
}
