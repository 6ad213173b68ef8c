// The files that one turn changed, each with its diff.
import { createResource, createSignal, For, Show, type JSX } from 'solid-js'
import type { TurnFiles } from '../../core/replies.ts'
import { FileChanges } from '../files/FileChanges.tsx'
import { failureIn, valueIn } from '../state/ask.ts'
import type { State } from '../state/index.ts'
import { explain, t } from '../text/index.ts'

/** The diffs of later files are fetched when the user opens them. */
const OPEN_AT_FIRST = 5

interface ChangedFilesProps extends Pick<State, 'ask'> {
  sessionId: string
  messageId: string
  files: TurnFiles
  /** The diffs are fetched again when it changes. */
  progress: string
}

export function ChangedFiles(props: ChangedFilesProps): JSX.Element {
  function ChangedFile({ path, startsOpen }: { path: string; startsOpen: boolean }): JSX.Element {
    const [isOpen, setOpen] = createSignal(startsOpen)
    const { sessionId, messageId } = props
    const [diff] = createResource(
      () => isOpen() && props.progress,
      () => props.ask('fileDiff', { sessionId, point: { kind: 'turn', messageId }, path, until: 'recorded' }),
    )
    return (
      <details open={startsOpen} onToggle={event => setOpen(event.currentTarget.open)}>
        <summary>
          <bdi>{path}</bdi>
        </summary>
        <Show when={valueIn(diff())} fallback={<p class="ce-quiet">{explain(failureIn(diff())) ?? t('loading')}</p>}>
          {changes => <FileChanges diff={changes()} />}
        </Show>
      </details>
    )
  }

  return (
    <div class="ce-changed-files">
      <For each={props.files.paths}>
        {(path, index) => <ChangedFile path={path} startsOpen={index() < OPEN_AT_FIRST} />}
      </For>
      <Show when={props.files.count - props.files.paths.length}>
        {more => <p class="ce-quiet">{t('moreChanged', more())}</p>}
      </Show>
    </div>
  )
}
