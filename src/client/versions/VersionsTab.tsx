import { createMemo, createResource, createSignal, Show, type JSX } from 'solid-js'
import { outlineOf } from '../../core/versions/outline.ts'
import type { MessageVersion } from '../../core/versions/tree.ts'
import type { State } from '../state/index.ts'
import { explain, formatDate, t } from '../text/index.ts'
import { Comparison } from './Comparison.tsx'
import { Tree, type TreeRow } from './Tree.tsx'

interface VersionsTabProps extends Pick<State, 'page' | 'ask' | 'conversation' | 'navigation'> {
  sessionId: string
}

export function VersionsTab(props: VersionsTabProps): JSX.Element {
  const { sessionId, page, ask, conversation, navigation } = props

  const whyEmpty = (): string =>
    conversation.holds(sessionId) ? t('noVersions') : (explain(conversation.problem()) ?? t('loading'))

  const rows = createMemo((): TreeRow[] => {
    const tree = conversation.treeOf(sessionId)
    return (tree ? outlineOf(tree, sessionId) : []).map((row, index) => {
      const { position, model, time } = row.version
      return {
        ...row,
        session: row.current ? sessionId : row.session,
        index,
        details: () => [t('messageNumber', position + 1), model, formatDate(time)].filter(Boolean).join(' · '),
      }
    })
  })

  // Only the host knows of jobs and queues. They start and end with turns, which the browser does hear of.
  const running = createMemo(() =>
    rows()
      .map(row => page.isRunning(row.session))
      .join(),
  )
  const [working] = createResource(running, async () => {
    const result = await ask('working', { sessionId })
    return result.ok ? result.value : []
  })

  const [picked, setPicked] = createSignal<string[]>([])
  const pick = (id: string): void =>
    void setPicked(ids => (ids.includes(id) ? ids.filter(other => other !== id) : [...ids.slice(-1), id]))
  const pair = createMemo(() => {
    const [older, newer] = rows()
      .filter(row => picked().includes(row.version.id))
      .sort((one, other) => one.version.order - other.version.order)
    return older && newer && { older, newer }
  })
  const go = (version: MessageVersion): void => navigation.choose(sessionId, { messageId: version.id, focus: 'next' })

  return (
    <section class="ce-versions" aria-label={t('versions')}>
      <Show when={rows().length > 0} fallback={<p class="ce-quiet">{whyEmpty()}</p>}>
        <p class="ce-quiet">{t('versionsHint')}</p>
        <Tree rows={rows()} picked={picked()} working={working() ?? []} onPick={pick} onGo={go} />
        <Show when={pair()}>
          {both => (
            <Comparison ask={ask} older={both().older} newer={both().newer} onGo={go} onClose={() => setPicked([])} />
          )}
        </Show>
      </Show>
    </section>
  )
}
