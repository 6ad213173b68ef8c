// One file's diff. Each line keeps its sign, so that nothing depends on colour.
import { For, Show, type JSX } from 'solid-js'
import { Dynamic } from 'solid-js/web'
import type { FileDiff } from '../../core/files/types.ts'
import { t } from '../text/index.ts'

const MAX_LINES = 400
const TAGS: Record<string, string> = { '+': 'ins', '-': 'del' }

export function FileChanges(props: { diff: FileDiff }): JSX.Element {
  const lines = (): string[] =>
    props.diff.hunks.flatMap(({ newStart, lines: own }) => [`@@ ${newStart}`, ...own.filter(line => line[0] !== '\\')])

  function remark(): string | undefined {
    const { omitted, mode, hunks } = props.diff
    const remarks = [
      omitted && t(`diff-${omitted}`),
      mode && t('diff-mode', `${mode.was.toString(8)} → ${mode.now.toString(8)}`),
    ]
    return remarks.filter(Boolean).join(' ') || (hunks.length === 0 ? t('diff-empty') : undefined)
  }

  return (
    <div class="ce-file-changes">
      <Show when={remark()}>{text => <p class="ce-quiet">{text()}</p>}</Show>
      <Show when={props.diff.hunks.length > 0}>
        <pre dir="ltr">
          <For each={lines().slice(0, MAX_LINES)}>
            {line => <Dynamic component={TAGS[line.charAt(0)] ?? 'span'}>{line}</Dynamic>}
          </For>
        </pre>
      </Show>
      <Show when={lines().length > MAX_LINES}>
        <p class="ce-quiet">{t('moreLines', lines().length - MAX_LINES)}</p>
      </Show>
    </div>
  )
}
