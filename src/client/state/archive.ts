// The archived sessions that Settings lists: those of the plugin's, and every other, since a lost store leaves no
// way to tell them apart.
import { createMemo, createResource, createSignal, type Accessor } from 'solid-js'
import type { Failure, Result } from '../../core/failure.ts'
import type { ArchivedSession } from '../../core/replies.ts'
import { failureIn, valueIn } from './ask.ts'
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
  search(query: string): void
  showMore(): void
  /** Without a session, all of the plugin's. False if that failed. */
  restore(session?: ArchivedSession): Promise<boolean>
}

export function createArchive({ page, ask, notices }: Pick<State, 'page' | 'ask' | 'notices'>): Archive {
  const [query, search] = createSignal('')
  const [limit, setLimit] = createSignal(PAGE)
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
  // A rename reaches only later versions, so the newest one names the conversation.
  const newest = createMemo(
    () =>
      new Map(
        existing()
          .toReversed()
          .map(each => [each.conversation, each.sessionId]),
      ),
  )
  const titleOf: Archive['titleOf'] = ({ conversation }) => page.session(newest().get(conversation) ?? '')?.title
  const matches = createMemo(() => {
    const words = query().toLowerCase().split(/\s+/)
    return existing().filter(session => {
      const searched = `${titleOf(session)} ${session.prompt}`.toLowerCase()
      return words.every(word => searched.includes(word))
    })
  })

  const restoreEach = (sessions: ArchivedSession[]): Promise<Result<null>> =>
    ask('restore', { sessionIds: sessions.map(session => session.sessionId) })

  async function restoreOurs(): Promise<Result<null>> {
    const whole = await ask('listArchived', {})
    return whole.ok ? restoreEach(whole.value.filter(session => session.isOurs)) : whole
  }

  return {
    all,
    titleOf,
    search,
    shown: createMemo(() => matches().slice(0, limit())),
    hasMore: () => matches().length > limit() || all()?.length === extent(),
    showMore: () => void setLimit(shown => shown + 10 * PAGE),
    problem: () => failureIn(answer()) ?? restoreProblem(),

    async restore(session) {
      const result = await (session ? restoreEach([session]) : restoreOurs())
      setRestoreProblem(failureIn(result))
      if (!result.ok) return false
      notices.announce('restored')
      await refetch()
      return true
    },
  }
}
