import { createSignal, For, onMount, Show, type JSX } from 'solid-js'
import type { Result } from '../../core/failure.ts'
import { preference, PREFERENCE_KEYS, type PreferenceKey, type Status } from '../../core/protocol.ts'
import type { Base } from '../base.ts'
import { Alert, Switch } from '../controls.tsx'
import { createPanelTranslate } from '../text/panels.ts'
import { ArchivedOriginals } from './ArchivedOriginals.tsx'

/** Dotted keys, as errors and the manual name them. */
const configLines = (value: object, prefix: string = ''): string[] =>
  Object.entries(value).flatMap(([key, inner]) =>
    typeof inner === 'object' ? configLines(inner, `${prefix}${key}.`) : `${prefix}${key}: ${inner}`,
  )

export function Settings(props: { base: Base }): JSX.Element {
  const { ask, dsh, status, setStatus, explain } = props.base
  const t = createPanelTranslate(dsh.language)
  const [error, setError] = createSignal<string>()

  async function update(request: Promise<Result<Status>>): Promise<void> {
    const result = await request
    setError(result.ok ? undefined : explain(result))
    if (result.ok) setStatus(result.value)
  }
  onMount(() => void update(ask('status', {})))

  const problems = (): string[] => {
    const inBrowser = dsh.contractProblem()
    return [...(inBrowser ? [inBrowser] : []), ...(status()?.storageProblems ?? [])]
  }

  const Preference = (row: { name: PreferenceKey; status: Status }): JSX.Element => (
    <div class="ce-preference">
      <Switch
        label={t(row.name)}
        on={row.status.overrides[row.name] ?? preference(row.status, row.name)}
        onChange={value => void update(ask('setPreference', { key: row.name, value }))}
      />
      <p class="ce-quiet">{t(`${row.name}Help`)}</p>
      <Show when={row.status.overrides[row.name] !== undefined}>
        <div class="ce-override">
          <span class="ce-badge">{t('overrides')}</span>
          <button
            type="button"
            class="ce-button"
            aria-description={t(row.name)}
            onClick={event => {
              event.currentTarget.closest('.ce-preference')?.querySelector('button')?.focus()
              void update(ask('setPreference', { key: row.name }))
            }}
          >
            {t('reset')}
          </button>
        </div>
      </Show>
    </div>
  )

  return (
    <section class="ce-settings" aria-label={t('settings')}>
      <h2>{t('settings')}</h2>
      <Alert text={error()} />
      <Show when={status()}>
        {now => (
          <>
            <Show when={now().configProblems.length > 0}>
              <div class="ce-error" role="alert">
                {t('configInvalid')}
                <For each={now().configProblems}>{problem => <pre>{problem}</pre>}</For>
              </div>
            </Show>
            <For each={PREFERENCE_KEYS}>{name => <Preference name={name} status={now()} />}</For>
            <ArchivedOriginals base={props.base} />
            <Show when={now().config}>
              {config => (
                <>
                  <h3>{t('config')}</h3>
                  <pre>{configLines({ ...config(), ...now().overrides }).join('\n')}</pre>
                </>
              )}
            </Show>
          </>
        )}
      </Show>
      <h3>{t('compatibility')}</h3>
      <For each={problems()} fallback={status() && <p class="ce-quiet">{t('compatible', status()?.line)}</p>}>
        {problem => <p class="ce-error">{t('editing-off', problem)}</p>}
      </For>
      <Show when={status()?.skippedRecords}>{count => <p class="ce-quiet">{t('skippedRecords', count())}</p>}</Show>
    </section>
  )
}
