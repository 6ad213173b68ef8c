// Two versions: how the prompt changed, and what came of each, side by side.
import { createMemo, Show, type JSX } from 'solid-js'
import type { Exchange } from '../../core/replies.ts'
import type { OutlineRow } from '../../core/versions/outline.ts'
import { isRewrite } from '../../core/versions/version.ts'
import { wordDiff } from '../../core/versions/word-diff.ts'
import { renderMarkdown } from '../dsh/markdown.ts'
import { createChangedFiles } from '../state/changed-files.ts'
import type { State } from '../state/index.ts'
import { createLiveExchange } from '../state/live-exchange.ts'
import type { VersionList } from '../state/version-list.ts'
import { explain, formatDate, formatDuration, formatNumber, t } from '../text/index.ts'
import { Alert, IconButton } from '../ui/controls.tsx'
import { ChangedFiles } from './ChangedFiles.tsx'
import { Diff } from './Diff.tsx'
import { inOneLine, outcomeText, placeOf } from './facts.ts'

interface ComparisonProps extends Pick<State, 'page' | 'ask'> {
  list: VersionList
  older: OutlineRow
  newer: OutlineRow
  onClose(): void
}

export function Comparison(props: ComparisonProps): JSX.Element {
  const requestOf = ({ session, version }: OutlineRow) => ({ sessionId: session, messageId: version.id })
  const older = createLiveExchange(props, requestOf(props.older))
  const newer = createLiveExchange(props, requestOf(props.newer))
  const [before, after] = [createMemo(() => older.value()?.prompt), createMemo(() => newer.value()?.prompt)]
  const changes = createMemo(() => {
    const [one, other] = [before(), after()]
    return one === undefined || other === undefined ? undefined : wordDiff(one, other)
  })

  return (
    <section class="ce-comparison" aria-label={t('comparison')}>
      <div class="ce-bar">
        <h2>{t('promptChanges')}</h2>
        <IconButton icon="close" label={t('closeComparison')} plain onClick={props.onClose} />
      </div>
      <Show
        keyed
        when={changes()}
        fallback={
          <p class="ce-quiet" role="status">
            {explain(older.problem() ?? newer.problem()) ?? t('loading')}
          </p>
        }
      >
        {parts => (
          <>
            <Diff parts={parts} />
            <div class="ce-sides">
              <Show when={older.value()}>
                {exchange => <Side {...props} row={props.older} exchange={exchange()} />}
              </Show>
              <Show when={newer.value()}>
                {exchange => <Side {...props} row={props.newer} exchange={exchange()} />}
              </Show>
            </div>
          </>
        )}
      </Show>
    </section>
  )
}

function Side(props: ComparisonProps & { row: OutlineRow; exchange: Exchange }): JSX.Element {
  const { list } = props
  const reply = createMemo(() => props.exchange.reply)
  const [sessionId, messageId] = [props.row.session, props.row.version.answers]
  const progress = createMemo(() => `${props.exchange.toolCalls} ${props.exchange.outcome}`)
  const filesOf = createChangedFiles(props.ask, sessionId, progress)

  function origin(): string {
    const [{ position, model, time, kind, detail }, { attachments }] = [props.row.version, props.exchange]
    const attached = attachments.length && t('attached', attachments.join(', '))
    return inOneLine(
      isRewrite(kind) && t(`kind-${kind}`, detail),
      t('messageNumber', position + 1),
      model,
      formatDate(time),
      attached,
    )
  }

  function cost(): string {
    const { durationMs, tokens, toolCalls } = props.exchange
    return inOneLine(
      formatDuration(durationMs),
      tokens && t('tokensIn', formatNumber(tokens.input)),
      tokens && t('tokensOut', formatNumber(tokens.output)),
      toolCalls && t('toolCalls', toolCalls),
    )
  }

  return (
    <article>
      <div class="ce-bar">
        <h3 dir="auto">{inOneLine(t('position', placeOf(props.row)), list.labelOf(props.row.version).name)}</h3>
        <span class="ce-side-actions">
          <button type="button" class="ce-button" onClick={() => list.go(props.row.version)}>
            {t('goThere')}
          </button>
          <button type="button" class="ce-button" data-outline onClick={() => list.keep(props.row)}>
            {t('keepVersion')}
          </button>
        </span>
      </div>
      <p class="ce-quiet">{origin()}</p>
      <p class="ce-quiet">
        <span class="ce-outcome" data-outcome={props.exchange.outcome}>
          {outcomeText(props.exchange.outcome)}
        </span>{' '}
        {cost()}
      </p>
      <Alert text={props.exchange.error} />
      <Show when={filesOf(messageId)}>
        {files => <ChangedFiles {...{ sessionId, messageId }} ask={props.ask} files={files()} progress={progress()} />}
      </Show>
      <Show
        keyed
        when={reply()}
        fallback={props.exchange.outcome !== 'running' && <p class="ce-quiet">{t('noReply')}</p>}
      >
        {text => <div class="ce-reply" ref={element => renderMarkdown(element, text, t)} />}
      </Show>
    </article>
  )
}
