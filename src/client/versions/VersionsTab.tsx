import { createMemo, createSignal, Show, type JSX } from 'solid-js'
import { outlineOf } from '../../core/versions/outline.ts'
import type { Version } from '../../core/versions/tree.ts'
import type { App } from '../app.ts'
import { createLatest } from '../latest.ts'
import { createDateFormat, createPanelTranslate } from '../text/panels.ts'
import { Comparison } from './Comparison.tsx'
import { Tree, type TreeRow } from './Tree.tsx'

export function VersionsTab(props: { app: App; sessionId: string }): JSX.Element {
  const { dsh, ask, conversation, travel } = props.app
  const t = createPanelTranslate(dsh.language)
  const formatDate = createDateFormat(dsh.language)

  // The request that was made when the conversation opened may have failed.
  const known = createLatest(
    () => props.sessionId,
    async sessionId => conversation.holds(sessionId) || (await conversation.load(sessionId)) !== undefined,
  )
  const whyEmpty = (): string =>
    conversation.holds(props.sessionId) ? t('noVersions') : known() === false ? t('unreachable') : t('loading')

  const rows = createMemo((): TreeRow[] => {
    const tree = conversation.treeOf(props.sessionId)
    return (tree ? outlineOf(tree, props.sessionId) : []).map((row, index) => {
      const { position, model, time } = row.version
      return {
        ...row,
        index,
        details: () => [t('messageNumber', position + 1), model, formatDate(time)].filter(Boolean).join(' · '),
      }
    })
  })

  // Only the host knows of jobs and queues. They start and end with turns, which the browser does hear of.
  const running = createMemo(() =>
    rows()
      .map(row => dsh.isRunning(row.session))
      .join(),
  )
  const working = createLatest(running, async () => {
    const result = await ask('working', { sessionId: props.sessionId })
    return result.ok ? result.value : []
  })

  const [picked, setPicked] = createSignal<string[]>([])
  const pick = (id: string): void =>
    void setPicked(ids => (ids.includes(id) ? ids.filter(other => other !== id) : [...ids.slice(-1), id]))
  const pair = createMemo(() => {
    const [older, newer] = rows()
      .filter(row => picked().includes(row.version.id))
      .sort((one, other) => one.version.time - other.version.time)
    return older && newer && { older, newer }
  })
  const go = (version: Version): void => void travel.choose(props.sessionId, { version, focus: 'next' })

  return (
    <section class="ce-versions" aria-label={t('versions')}>
      <Show when={rows().length > 0} fallback={<p class="ce-quiet">{whyEmpty()}</p>}>
        <p class="ce-quiet">{t('versionsHint')}</p>
        <Tree t={t} rows={rows()} picked={picked()} working={working() ?? []} onPick={pick} onGo={go} />
        <Show when={pair()}>
          {both => (
            <Comparison
              app={props.app}
              t={t}
              older={both().older}
              newer={both().newer}
              onGo={go}
              onClose={() => setPicked([])}
            />
          )}
        </Show>
      </Show>
    </section>
  )
}
