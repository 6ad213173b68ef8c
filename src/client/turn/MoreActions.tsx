// The menu at the end of a turn.
import { createResource, For, Show, type JSX } from 'solid-js'
import type { MessageRequest } from '../../core/endpoints.ts'
import type { ModelOption } from '../../core/replies.ts'
import type { ShownTurn } from '../dsh/port.ts'
import { failureIn, valueIn } from '../state/ask.ts'
import { draftKeyOf } from '../state/editing.ts'
import type { State } from '../state/index.ts'
import { explain, t } from '../text/index.ts'
import { Menu, MenuItem, Submenu } from '../ui/Menu.tsx'

export interface TurnProps extends Pick<State, 'editing' | 'sending'> {
  turn: ShownTurn
}

/** What tells a turn from the others on screen. */
export const idOf = ({ replyId, prompt }: ShownTurn): string => replyId ?? JSON.stringify(prompt)

/** `prompt` is absent where the turn cannot be retried. */
export function MoreActions(props: TurnProps & { prompt: MessageRequest | undefined }): JSX.Element {
  const { turn, editing, sending } = props
  const { sessionId, replyId } = turn
  const request = replyId ? { sessionId, replyId } : turn.prompt
  const rewrites = (): boolean => editing.allowsRewrite(sessionId, 'remove')
  let button: HTMLElement | undefined
  const returnFocus = (): void => button?.focus()

  return (
    <Show when={props.prompt ?? (rewrites() && request)}>
      <Menu
        ref={element => (button = element)}
        icon="more"
        label={t('moreActions')}
        disabled={sending.in(sessionId) !== undefined}
      >
        <Show when={props.prompt}>{prompt => <RetryWith editing={editing} prompt={prompt()} />}</Show>
        <Show keyed when={rewrites() && replyId}>
          {id => (
            <MenuItem
              label={t('correctReply')}
              note={editing.hasDraft(sessionId, draftKeyOf({ kind: 'correct', id })) ? t('unsentDraft') : undefined}
              onSelect={() => editing.correctReply(sessionId, id, returnFocus)}
            />
          )}
        </Show>
        <Show keyed when={rewrites() && request}>
          {named => (
            <MenuItem label={t('removeTurn')} onSelect={() => editing.removeTurn(named, idOf(turn), returnFocus)} />
          )}
        </Show>
      </Menu>
    </Show>
  )
}

function RetryWith({ editing, prompt }: Pick<State, 'editing'> & { prompt: MessageRequest }): JSX.Element {
  const [plan] = createResource(() => editing.plan(prompt))
  const models = (): ModelOption[] => valueIn(plan())?.models ?? []
  const whyNone = (result = plan()): string => explain(failureIn(result)) ?? t(result ? 'noModels' : 'loading')
  const hasSeveralProviders = (): boolean => new Set(models().map(({ provider }) => provider)).size > 1

  return (
    <Submenu label={t('retryWith')}>
      <For each={models()} fallback={<MenuItem label={whyNone()} />}>
        {({ provider, providerName, model, name }) => (
          <MenuItem
            label={name}
            note={hasSeveralProviders() ? providerName : undefined}
            onSelect={() => editing.retry(prompt, { provider, model })}
          />
        )}
      </For>
    </Submenu>
  )
}
