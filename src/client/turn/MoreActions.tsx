// The menu at the end of a turn.
import { createResource, For, type JSX } from 'solid-js'
import type { MessageRequest } from '../../core/endpoints.ts'
import type { ModelOption } from '../../core/replies.ts'
import type { ShownTurn } from '../dsh/port.ts'
import { failureIn, valueIn } from '../state/ask.ts'
import type { State } from '../state/index.ts'
import { explain, t } from '../text/index.ts'
import { Menu, MenuItem, Submenu } from '../ui/Menu.tsx'

export interface TurnProps extends Pick<State, 'editing' | 'sending'> {
  turn: ShownTurn
}

export function MoreActions(props: TurnProps & { prompt: MessageRequest }): JSX.Element {
  return (
    <Menu icon="more" label={t('moreActions')} disabled={props.sending.in(props.turn.sessionId) !== undefined}>
      <RetryWith editing={props.editing} prompt={props.prompt} />
    </Menu>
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
