// The archived sessions that Settings lists: those of the plugin's, and every other, since a lost store leaves no
// way to tell them apart.
import { createMemo, createResource, createSignal, type Accessor } from 'solid-js'
import type { Failure, Result } from '../../core/failure.ts'
import type { ArchivedSession } from '../../core/replies.ts'
import { failureIn, valueIn } from './ask.ts'
import { fold, hasAll, wordsOf } from '../../core/search.ts'
import type { Snippet } from '../../core/snippet.ts'
import { createCatchingUp } from './catching-up.ts'
import type { State } from './index.ts'

const PAGE = 30

export interface Archive {
  /** Undefined until the list has come, and when it cannot be had. */
  all: Accessor<ArchivedSession[] | undefined>
  /** Those that match the search, up to the limit. */
  shown: Accessor<ArchivedSession[]>
  hasMore: Accessor<boolean>
  problem: Accessor<Failure | undefined>
  titleOf(session: ArchivedSession): string | undefined
  /** Where the search found it in its prompts. */
  snippetOf(session: ArchivedSession): Snippet | undefined
  /** How many sessions the search has yet to read. */
  unread: Accessor<number>
  /** How many `restore` would bring back. Undefined while only the first page is known. */
  ownCount: Accessor<number | undefined>
  /** Those that the last restore brought back. */
  restored: Accessor<string[]>
  /** Archives them again. */
  undo(): Promise<void>
  search(query: string): void
  showMore(): void
  /** Without a session, all of the plugin's. False if that failed. */
  restore(session?: ArchivedSession): Promise<boolean>
}

export function createArchive({ page, ask, notices }: Pick<State, 'page' | 'ask' | 'notices'>): Archive {
  const [query, search] = createSignal('')
  const [limit, setLimit] = createSignal(PAGE)
  const [restored, setRestored] = createSignal<string[]>([])
  const [restoreProblem, setRestoreProblem] = createSignal<Failure>()

  // The first page comes alone. The whole list, which can be megabytes, waits for a search or a wish for more.
  const extent = createMemo(() => (query() === '' && limit() === PAGE ? PAGE + 1 : Infinity))
  const [answer, { refetch }] = createResource(extent, most =>
    ask('listArchived', { limit: most === Infinity ? undefined : most }),
  )
  const all = (): ArchivedSession[] | undefined => valueIn(answer())

  const existing = createMemo(() => {
    page.sessionCount()
    return (all() ?? []).filter(({ sessionId }) => page.session(sessionId))
  })
  const titleOf: Archive['titleOf'] = ({ head, sessionId }) => (page.session(head) ?? page.session(sessionId))?.title
  const searched = createCatchingUp(
    () => query().trim() || undefined,
    words => ask('search', { query: words }),
  )
  // Once for the list, and not on each key, since it can hold thousands.
  const searchable = createMemo(() => existing().map(session => fold(`${titleOf(session)} ${session.prompt}`)))
  const matches = createMemo(() => {
    // The list changes once for each search: when the host has answered, or cannot.
    const { question = searched.problem() ? query() : '', value } = searched.latest() ?? {}
    const [words, found] = [wordsOf(question), new Set(value?.ids)]
    const texts = searchable()
    return existing().filter((session, index) => found.has(session.sessionId) || hasAll(texts[index] ?? '', words))
  })
  const isPartial = (): boolean => all()?.length === extent()

  async function restoreEach(sessions: ArchivedSession[]): Promise<Result<null>> {
    const sessionIds = sessions.map(session => session.sessionId)
    const result = await ask('restore', { sessionIds })
    if (result.ok) setRestored(sessionIds)
    return result
  }

  async function restoreOurs(): Promise<Result<null>> {
    const whole = await ask('listArchived', {})
    return whole.ok ? restoreEach(whole.value.filter(session => session.isOurs)) : whole
  }

  return {
    all,
    titleOf,
    search,
    shown: createMemo(() => matches().slice(0, limit())),
    hasMore: () => matches().length > limit() || isPartial(),
    restored,
    unread: searched.unread,
    ownCount: () => (isPartial() ? undefined : all()?.filter(({ isOurs }) => isOurs).length),
    snippetOf({ sessionId }) {
      const snippet = searched.latest()?.value.snippets[sessionId]
      return snippet?.some(({ kind }) => kind === 'found') ? snippet : undefined
    },
    showMore: () => void setLimit(shown => shown + 10 * PAGE),
    problem: () => failureIn(answer()) ?? restoreProblem() ?? searched.problem(),

    async restore(session) {
      const result = await (session ? restoreEach([session]) : restoreOurs())
      setRestoreProblem(failureIn(result))
      if (!result.ok) return false
      notices.announce('restored')
      await refetch()
      return true
    },

    async undo() {
      const result = await ask('archive', { sessionIds: restored() })
      setRestoreProblem(failureIn(result))
      if (!result.ok) return
      setRestored([])
      if (result.value.length > 0) notices.show('stillShown', String(result.value.length))
      await refetch()
    },
  }
}
