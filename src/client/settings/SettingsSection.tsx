import { createSignal, For, onMount, Show, type JSX } from 'solid-js'
import type { Config } from '../../core/config.ts'
import type { Result } from '../../core/failure.ts'
import { preference, PREFERENCE_KEYS, type PreferenceKey, type Status } from '../../core/status.ts'
import { RecordedFiles } from '../files/RecordedFiles.tsx'
import type { State } from '../state/index.ts'
import { explain, t } from '../text/index.ts'
import { Alert, Switch } from '../ui/controls.tsx'
import { ArchivedOriginals } from './ArchivedOriginals.tsx'
import { HiddenVersions } from './HiddenVersions.tsx'

/** Dotted keys, as errors and the manual name them. */
const configLines = (value: object, prefix: string = ''): string[] =>
  Object.entries(value).flatMap(([key, inner]) =>
    typeof inner === 'object' && !Array.isArray(inner)
      ? configLines(inner, `${prefix}${key}.`)
      : `${prefix}${key}: ${Array.isArray(inner) ? JSON.stringify(inner) : inner}`,
  )

function inForce(config: Config, { restoreFiles, ...overrides }: Status['overrides']): Config {
  return { ...config, ...overrides, files: { ...config.files, restore: restoreFiles ?? config.files.restore } }
}

interface SettingsSectionProps extends Pick<State, 'page' | 'ask' | 'notices' | 'settings' | 'files'> {
  /** Why the page has no pencils. */
  contractProblem: string | undefined
}

export function SettingsSection(props: SettingsSectionProps): JSX.Element {
  const { page, settings } = props
  const { status } = settings
  const [error, setError] = createSignal<string>()

  const report = (request: Promise<Result<Status>>): void =>
    page.watch(request.then(result => setError(result.ok ? undefined : explain(result))))
  onMount(() => report(settings.refresh()))

  const problems = (): string[] => [props.contractProblem ?? [], status()?.storageProblems ?? []].flat()

  const Preference = (row: { name: PreferenceKey; status: Status }): JSX.Element => (
    <div class="ce-preference">
      <Switch
        label={t(row.name)}
        on={row.status.overrides[row.name] ?? preference(row.status, row.name)}
        onChange={value => report(settings.setPreference(row.name, value))}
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
              report(settings.setPreference(row.name))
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
                {t('configInvalid', now().patchFile)}
                <For each={now().configProblems}>{problem => <pre>{problem}</pre>}</For>
              </div>
            </Show>
            <For each={PREFERENCE_KEYS}>{name => <Preference name={name} status={now()} />}</For>
            <RecordedFiles page={page} ask={props.ask} files={props.files} settings={settings} />
            <ArchivedOriginals page={page} ask={props.ask} notices={props.notices} />
            <HiddenVersions page={page} ask={props.ask} notices={props.notices} />
            <Show when={now().config}>
              {config => (
                <>
                  <h3>{t('config')}</h3>
                  <pre>{configLines(inForce(config(), now().overrides)).join('\n')}</pre>
                  <p class="ce-quiet">{t('configFile', now().patchFile)}</p>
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
      <For each={status()?.gaps}>{gap => <p class="ce-quiet">{t(`gap-${gap}`)}</p>}</For>
      <Show when={status()?.skippedRecords}>{count => <p class="ce-quiet">{t('skippedRecords', count())}</p>}</Show>
    </section>
  )
}
