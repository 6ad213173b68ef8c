import { createMemo, createResource, createSignal, Show, type JSX } from 'solid-js'
import type { Version } from '../../core/version-tree.ts'
import type { App } from '../app.ts'
import { createDateFormat } from '../text/index.ts'
import { Comparison } from './Comparison.tsx'
import { Tree, type TreeRow } from './Tree.tsx'

export function VersionsTab(props: { app: App; sessionId: string }): JSX.Element {
  const { t, dsh, ask, conversation, travel } = props.app
  const formatDate = createDateFormat(dsh.language)

  const rows = createMemo((): TreeRow[] => {
    const tree = conversation.treeOf(props.sessionId)
    if (!tree) return []
    const path = new Set(tree.pathOf(props.sessionId))
    const outline = tree.outline()
    const siblings = Map.groupBy(outline, row => row.version.siblings)
    return outline.map(row => {
      const { version, depth } = row
      const group = siblings.get(version.siblings) ?? []
      return {
        version,
        depth,
        number: group.indexOf(row) + 1,
        of: group.length,
        session: tree.destinationOf(version) ?? version.owner,
        current: path.has(version),
        details: [t('messageNumber', version.position + 1), version.model, formatDate(version.time)]
          .filter(Boolean)
          .join(' · '),
      }
    })
  })

  // Only the host knows of jobs and queues. They start and end with turns, which the browser does hear of.
  const running = createMemo(
    () =>
      `:${rows()
        .filter(row => dsh.isRunning(row.session))
        .map(row => row.session)}`,
  )
  const [working] = createResource(running, async () => {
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
      <Show when={rows().length > 0} fallback={<p class="ce-quiet">{t('noVersions')}</p>}>
        <p class="ce-quiet">{t('versionsHint')}</p>
        <Tree t={t} rows={rows()} picked={picked()} working={working.latest ?? []} onPick={pick} onGo={go} />
        <Show when={pair()}>
          {both => <Comparison app={props.app} {...both()} onGo={go} onClose={() => setPicked([])} />}
        </Show>
      </Show>
    </section>
  )
}
