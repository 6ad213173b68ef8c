// Two versions: how the prompt changed, and the replies side by side.
import { createMemo, For, onMount, Show, type JSX } from 'solid-js'
import type { Result } from '../../core/failure.ts'
import type { Exchange } from '../../core/protocol.ts'
import type { Version } from '../../core/version-tree.ts'
import type { App } from '../app.ts'
import { IconButton } from '../controls.tsx'
import { renderMarkdown } from '../dsh/markdown.ts'
import { createLatest } from '../latest.ts'
import type { PanelTranslate } from '../text/panels.ts'
import type { TreeRow } from './Tree.tsx'
import { wordDiff, type DiffPart } from './word-diff.ts'

/** How many characters are drawn at each end of a long unchanged or changed stretch. */
const ENDS = { same: 200, removed: 5000, added: 5000 }

interface ComparisonProps {
  app: App
  t: PanelTranslate
  older: TreeRow
  newer: TreeRow
  onGo(version: Version): void
  onClose(): void
}

export function Comparison(props: ComparisonProps): JSX.Element {
  const { ask, explain } = props.app
  const { t } = props
  const read = ({ session, version }: TreeRow): Promise<Result<Exchange>> =>
    ask('exchange', { sessionId: session, messageId: version.id })
  const ids = createMemo(() => `${props.older.version.id} ${props.newer.version.id}`)
  const fetched = createLatest(ids, async pair => ({
    pair,
    results: await Promise.all([read(props.older), read(props.newer)]),
  }))
  const results = (): Result<Exchange>[] => {
    const latest = fetched()
    return latest?.pair === ids() ? latest.results : []
  }
  const exchanges = createMemo(() => {
    const [older, newer] = results()
    return older?.ok && newer?.ok ? { older: older.value, newer: newer.value } : undefined
  })
  const problem = (): string | undefined => results().flatMap(result => (result.ok ? [] : explain(result)))[0]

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
        {({ older, newer }) => (
          <>
            <Diff t={t} parts={wordDiff(older.prompt, newer.prompt)} />
            <div class="ce-sides">
              <Side app={props.app} t={t} row={props.older} exchange={older} onGo={props.onGo} />
              <Side app={props.app} t={t} row={props.newer} exchange={newer} onGo={props.onGo} />
            </div>
          </>
        )}
      </Show>
    </section>
  )
}

function Diff(props: { t: PanelTranslate; parts: DiffPart[] }): JSX.Element {
  function shortened({ kind, text }: DiffPart): JSX.Element {
    const ends = ENDS[kind]
    if (text.length < 3 * ends) return text
    const gap = (
      <span class="ce-badge">{props.t(kind === 'same' ? 'unchanged' : 'omitted', text.length - 2 * ends)}</span>
    )
    return [text.slice(0, ends).toWellFormed(), gap, text.slice(-ends).toWellFormed()]
  }
  let element: HTMLElement | undefined
  onMount(() => element?.scrollIntoView({ block: 'nearest' }))

  return (
    <>
      <p ref={paragraph => (element = paragraph)} class="ce-diff" dir="auto">
        <For each={props.parts}>
          {part =>
            part.kind === 'same' ? (
              shortened(part)
            ) : part.kind === 'added' ? (
              <ins>{shortened(part)}</ins>
            ) : (
              <del>{shortened(part)}</del>
            )
          }
        </For>
      </p>
      <Show when={props.parts.every(part => part.kind === 'same')}>
        <p class="ce-quiet">{props.t('samePrompt')}</p>
      </Show>
    </>
  )
}

function Side(props: {
  app: App
  t: PanelTranslate
  row: TreeRow
  exchange: Exchange
  onGo(version: Version): void
}): JSX.Element {
  const { t } = props
  const { attachments, toolCalls, reply } = props.exchange
  const notes = (): string =>
    [
      props.row.details,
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
        <div class="ce-reply" ref={element => renderMarkdown(element, reply, props.app.dsh.language())} />
      </Show>
    </article>
  )
}
