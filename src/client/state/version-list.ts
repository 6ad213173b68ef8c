// What the Versions tab lists of a session's conversation, and what can be done to it there.
import { createMemo, createResource, createSignal, type Accessor } from 'solid-js'
import type { Failure } from '../../core/failure.ts'
import type { ExportedFile, VersionDetails } from '../../core/replies.ts'
import { fold, hasAll, wordsOf } from '../../core/search.ts'
import type { Snippet } from '../../core/snippet.ts'
import type { ExportKind } from '../../core/versions/export.ts'
import { outlineOf, type OutlineRow } from '../../core/versions/outline.ts'
import type { MessageVersion } from '../../core/versions/tree.ts'
import { hiddenIn, isRewrite, originsOf, type Label } from '../../core/versions/version.ts'
import { t } from '../text/index.ts'
import { createCatchingUp } from './catching-up.ts'
import { createChangedFiles, type FilesOf } from './changed-files.ts'
import type { State } from './index.ts'

export interface VersionList {
  all: Accessor<OutlineRow[]>
  /** Those that the search finds. Undefined while there is none. */
  found: Accessor<OutlineRow[] | undefined>
  /** The last version in the session on screen. */
  here: Accessor<MessageVersion | undefined>
  hiddenCount: Accessor<number>
  showsHidden: Accessor<boolean>
  /** How many versions the host has yet to read. */
  unread: Accessor<number>
  problem: Accessor<Failure | undefined>
  labelOf(version: MessageVersion): Label
  detailsOf(version: MessageVersion): VersionDetails | undefined
  /** What the search found in it, or else what its edit or rewrite changed, or else its start. */
  snippetOf(version: MessageVersion): Snippet
  filesOf: FilesOf
  isWorking(session: string): boolean
  search(query: string): void
  showHidden(isShown: boolean): void
  go(version: MessageVersion): void
  /** Goes there, and has the Files bar lay out what restoring its files would do. */
  keep(row: OutlineRow): void
  name(version: MessageVersion, name: string): void
  setHidden(version: MessageVersion, hidden: boolean): void
  export(as: ExportKind): Promise<ExportedFile | undefined>
}

export type VersionListNeeds = Pick<State, 'page' | 'ask' | 'conversation' | 'navigation' | 'notices' | 'files'>

export function createVersionList(needs: VersionListNeeds, sessionId: string): VersionList {
  const { page, ask, conversation, navigation, notices, files } = needs
  const [query, search] = createSignal('')
  const [showsHidden, showHidden] = createSignal(false)
  const labels = (): Record<string, Label> => (conversation.holds(sessionId) && conversation.known()?.labels) || {}
  const labelOf: VersionList['labelOf'] = ({ id }) => labels()[id] ?? {}

  const all = createMemo((): OutlineRow[] => {
    const tree = conversation.treeOf(sessionId)
    const rows = tree ? outlineOf(tree, sessionId, showsHidden()) : []
    return rows.map(row => (row.current ? { ...row, session: sessionId } : row))
  })
  const here = createMemo(() => all().findLast(row => row.current)?.version)

  // Only the host knows of jobs and queues. They start and end with turns, which the browser does hear of.
  const activity = createMemo(() => {
    const sessions = [...conversation.sessions()]
    return [sessions.length, sessions.filter(page.isRunning)].join()
  })
  const [working] = createResource(activity, async () => {
    const result = await ask('working', { sessionId })
    return result.ok ? result.value : []
  })
  const details = createCatchingUp(activity, () => ask('details', { sessionId }))
  const detailsOf: VersionList['detailsOf'] = ({ id }) => details.latest()?.value.byMessage[id]
  const changesOf = (id: string): Snippet | undefined => details.latest()?.value.byMessage[id]?.changes
  /** A retry has the words of the version that it repeats. */
  const repeated = createMemo(() =>
    originsOf(conversation.known()?.versions ?? [], ({ message }) => changesOf(message.id)?.length === 0),
  )

  const searched = createCatchingUp(
    () => (query().trim() ? { query: query(), revision: conversation.known()?.revision } : undefined),
    asked => ask('search', { sessionId, query: asked.query }),
  )
  const found = createMemo(() => {
    const { question, value } = searched.latest() ?? {}
    if (!question || !value) return undefined
    const [ids, words] = [new Set(value.ids), wordsOf(question.query)]
    // The host has no copy of a prompt whose log it cannot read.
    const isKnownBy = (version: MessageVersion): boolean =>
      hasAll(fold(`${labelOf(version).name ?? ''} ${version.excerpt} ${version.detail ?? ''}`), words)
    return all().filter(({ version }) => ids.has(version.id) || isKnownBy(version))
  })

  async function label({ id }: MessageVersion, change: Label): Promise<boolean> {
    const result = await ask('label', { sessionId, messageId: id, ...change })
    if (result.ok) await conversation.load(page.shown() ?? sessionId)
    else notices.showFailure(result)
    return result.ok
  }

  const go: VersionList['go'] = ({ id }) => navigation.choose(sessionId, { messageId: id, focus: 'next' })

  async function hide(version: MessageVersion): Promise<void> {
    const siblings = conversation.treeOf(sessionId)?.versionsOf(version.id) ?? []
    const index = siblings.findIndex(({ id }) => id === version.id)
    // A version cannot leave the arrows while it is on screen.
    const instead = version.id === here()?.id ? (siblings[index - 1] ?? siblings[index + 1]) : undefined
    if (!(await label(version, { hidden: true }))) return
    notices.offerUndo('versionHidden', () => page.watch(label(version, { hidden: false })))
    if (instead && page.shown() === sessionId) go(instead)
  }

  return {
    all,
    found,
    here,
    showsHidden,
    labelOf,
    detailsOf,
    search,
    showHidden,
    go,
    filesOf: createChangedFiles(ask, sessionId, activity),
    hiddenCount: () => hiddenIn(labels()).length,
    unread: () => Math.max(details.unread(), searched.unread()),
    problem: () => searched.problem() ?? details.problem(),
    isWorking: session => working()?.includes(session) ?? false,
    name: (version, name) => page.watch(label(version, { name })),
    setHidden: (version, hidden) => page.watch(hidden ? hide(version) : label(version, { hidden })),

    keep({ version, session }) {
      go(version)
      files.offer(session)
    },

    snippetOf(version) {
      const { id, kind, detail, excerpt } = version
      const candidates = [searched.latest()?.value.snippets[id], changesOf(repeated().get(id) ?? id)]
      const marked = candidates.find(snippet => snippet?.some(({ kind }) => kind !== 'same'))
      return marked ?? [{ kind: 'same', text: isRewrite(kind) ? t(`kind-${kind}`, detail) : excerpt }]
    },

    async export(as) {
      const result = await ask('export', { sessionId, as })
      return result.ok ? result.value : void notices.showFailure(result)
    },
  }
}
