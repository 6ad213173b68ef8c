import { createMemo, For, type JSX } from 'solid-js'
import type { ModelChoice } from '../../core/log/log.ts'
import type { ModelOption } from '../../core/replies.ts'

interface ModelSelectProps {
  label: string
  /** Empty until the host has answered. */
  models: ModelOption[]
  /** The composer's. */
  usual: ModelChoice | undefined
  chosen: ModelChoice | undefined
  /** Undefined for the usual one. */
  onChange(choice: ModelChoice | undefined): void
}

interface Entry {
  group: string
  label: string
  choice: ModelChoice
}

function entriesOf({ provider, providerName: group, model, name, efforts, defaultEffort }: ModelOption): Entry[] {
  const withEffort = efforts.map(effort => ({
    group,
    label: `${name} · ${effort.name}`,
    choice: { provider, model, reasoningEffort: effort.id },
  }))
  return defaultEffort && efforts.length > 0
    ? withEffort
    : [{ group, label: name, choice: { provider, model } }, ...withEffort]
}

/** One entry for each model and reasoning effort. */
export function ModelSelect(props: ModelSelectProps): JSX.Element {
  const keyOf = ({ provider, model, reasoningEffort }: ModelChoice): string => {
    const effort =
      reasoningEffort ??
      props.models.find(option => option.provider === provider && option.model === model)?.defaultEffort
    return [provider, model, effort].filter(Boolean).join('/')
  }
  const value = (): ModelChoice | undefined => props.chosen ?? props.usual
  const isSame = (one: ModelChoice, other: ModelChoice | undefined): boolean =>
    other !== undefined && keyOf(one) === keyOf(other)
  const offered = createMemo(() => props.models.flatMap(entriesOf))
  const entries = createMemo(() => {
    const choice = value()
    // A session can be on a model that DSH does not list, and that is still the one which would be used.
    const unlisted = choice && !offered().some(entry => isSame(entry.choice, choice))
    return unlisted ? [{ group: choice.provider, label: choice.model, choice }, ...offered()] : offered()
  })

  function onChange(key: string): void {
    const entry = entries().find(({ choice }) => keyOf(choice) === key)
    if (entry) props.onChange(isSame(entry.choice, props.usual) ? undefined : entry.choice)
  }

  return (
    <select
      class="ce-select"
      aria-label={props.label}
      disabled={offered().length === 0}
      onChange={event => onChange(event.currentTarget.value)}
    >
      <For each={[...Map.groupBy(entries(), entry => entry.group)]}>
        {([group, members]) => (
          <optgroup label={group}>
            <For each={members}>
              {({ label, choice }) => (
                <option value={keyOf(choice)} selected={isSame(choice, value())}>
                  {label}
                </option>
              )}
            </For>
          </optgroup>
        )}
      </For>
    </select>
  )
}
