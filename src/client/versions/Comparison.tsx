// Two versions: how the prompt changed, and the replies side by side.
import { createMemo, createResource, Show, type JSX } from 'solid-js'
import type { Result } from '../../core/failure.ts'
import type { Exchange } from '../../core/replies.ts'
import type { MessageVersion } from '../../core/versions/tree.ts'
import { renderMarkdown } from '../dsh/markdown.ts'
import type { Ask } from '../state/ask.ts'
import { explain, t } from '../text/index.ts'
import { IconButton } from '../ui/controls.tsx'
import { Diff } from './Diff.tsx'
import type { TreeRow } from './Tree.tsx'
import { wordDiff } from './word-diff.ts'

interface ComparisonProps {
  ask: Ask
  older: TreeRow
  newer: TreeRow
  onGo(version: MessageVersion): void
  onClose(): void
}

export function Comparison(props: ComparisonProps): JSX.Element {
  const read = ({ session, version }: TreeRow): Promise<Result<Exchange>> =>
    props.ask('exchange', { sessionId: session, messageId: version.id })
  const ids = createMemo(() => `${props.older.version.id} ${props.newer.version.id}`)
  const [fetched] = createResource(ids, () => Promise.all([read(props.older), read(props.newer)]))
  const results = (): Result<Exchange>[] => (fetched.loading ? [] : (fetched() ?? []))
  const exchanges = createMemo(() => {
    const [older, newer] = results()
    if (!older?.ok || !newer?.ok) return undefined
    return { older: older.value, newer: newer.value, changes: wordDiff(older.value.prompt, newer.value.prompt) }
  })
  const problem = (): string | undefined => explain(results().find(result => !result.ok))

  return (
    <section class="ce-comparison" aria-label={t('comparison')}>
      <div class="ce-bar">
        <h2>{t('promptChanges')}</h2>
        <IconButton icon="close" label={t('closeComparison')} plain onClick={props.onClose} />
      </div>
      <Show
        keyed
        when={exchanges()}
        fallback={
          <p class="ce-quiet" role="status">
            {problem() ?? t('loading')}
          </p>
        }
      >
        {({ older, newer, changes }) => (
          <>
            <Diff parts={changes} />
            <div class="ce-sides">
              <Side row={props.older} exchange={older} onGo={props.onGo} />
              <Side row={props.newer} exchange={newer} onGo={props.onGo} />
            </div>
          </>
        )}
      </Show>
    </section>
  )
}

function Side(props: { row: TreeRow; exchange: Exchange; onGo(version: MessageVersion): void }): JSX.Element {
  const { attachments, toolCalls, reply } = props.exchange
  const notes = (): string =>
    [
      props.row.details(),
      attachments.length > 0 && t('attached', attachments.join(', ')),
      toolCalls > 0 && t('toolCalls', toolCalls),
    ]
      .filter(Boolean)
      .join(' · ')

  return (
    <article>
      <div class="ce-bar">
        <h3>{t('position', `${props.row.number}/${props.row.of}`)}</h3>
        <button type="button" class="ce-button" data-outline onClick={() => props.onGo(props.row.version)}>
          {t('goThere')}
        </button>
      </div>
      <p class="ce-quiet">{notes()}</p>
      <Show when={reply} fallback={<p class="ce-quiet">{t('noReply')}</p>}>
        <div class="ce-reply" ref={element => renderMarkdown(element, reply, t)} />
      </Show>
    </article>
  )
}
