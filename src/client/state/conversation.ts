// What the host last said of the conversation on screen. One request serves all of its sessions and messages.
import { batch, createEffect, createMemo, createSignal, on, type Accessor } from 'solid-js'
import type { Failure, Result } from '../../core/failure.ts'
import type { Conversation as Reply } from '../../core/replies.ts'
import { VersionTree } from '../../core/versions/tree.ts'
import { hiddenIn, type Version } from '../../core/versions/version.ts'
import type { Page } from '../dsh/port.ts'
import type { Ask, Patience } from './ask.ts'
import type { Settings } from './settings.ts'

export interface Conversation {
  known: Accessor<Omit<Reply, 'destination'> | undefined>
  /** Why the session on screen has no known conversation. */
  problem: Accessor<Failure | undefined>
  sessions: Accessor<ReadonlySet<string>>
  /** False for a session of another conversation, such as a fork that shares message ids with this one. */
  holds(sessionId: string): boolean
  treeOf(sessionId: string): VersionTree | undefined
  /** The session to show for a version of a message: this one if it holds that, or else the one last prompted. */
  sessionFor(messageId: string, from: string): string | undefined
  madeBy(requestId: string): Version | undefined
  load(sessionId: string, patience?: Patience): Promise<Result<Reply>>
}

interface Needs {
  page: Page
  ask: Ask
  settings: Settings
}

const sessionsOf = ({ id, versions }: Reply): string[] => [id, ...versions.map(version => version.session)]

const messageIdsOf = (reply: Reply | undefined): string | undefined =>
  reply?.versions.map(({ message }) => message.id).join()

export function createConversation({ page, ask, settings }: Needs): Conversation {
  const [known, setKnown] = createSignal<Reply>()
  const [problem, setProblem] = createSignal<Failure>()
  // Redrawing for an unchanged list would drop the focus in the Versions tab.
  const family = createMemo(known, undefined, {
    equals: (one, other) => one?.id === other?.id && messageIdsOf(one) === messageIdsOf(other),
  })
  const versions = (): Version[] => family()?.versions ?? []
  const sessions = createMemo(on(family, now => new Set(now && sessionsOf(now))))
  const hidden = createMemo(() => hiddenIn(known()?.labels ?? {}), [], {
    equals: (one, other) => one.join() === other.join(),
  })
  const buildTree = (): VersionTree => new VersionTree(versions(), id => page.session(id)?.promptedAt, hidden())
  const tree = createMemo(on([family, hidden, page.sessionCount], buildTree))
  const holds = (sessionId: string): boolean => sessions().has(sessionId)

  let requests = 0
  /** Of the reply that is known. The request's number decides between replies of one revision. */
  let newest = { revision: 0, request: 0 }

  function isNews(reply: Reply, request: number): boolean {
    const shown = page.shown()
    if (shown && !sessionsOf(reply).includes(shown)) return false
    return reply.id !== known()?.id || (reply.revision - newest.revision || request - newest.request) > 0
  }

  async function load(sessionId: string, patience?: Patience): Promise<Result<Reply>> {
    const request = ++requests
    const result = await ask('conversation', { sessionId }, patience)
    if (sessionId === page.shown()) setProblem(result.ok ? undefined : result)
    if (result.ok && isNews(result.value, request)) {
      newest = { revision: result.value.revision, request }
      batch(() => {
        settings.setStatus(result.value.status)
        setKnown(result.value)
      })
    }
    return result
  }

  let refreshes = 0
  /** It goes on asking through an outage, until a later refresh takes over. */
  function refresh(): void {
    const [shown, number] = [page.shown(), ++refreshes]
    const isLatest = (): boolean => number === refreshes
    page.watch(shown ? load(shown, isLatest) : settings.refresh(isLatest))
  }

  createEffect(
    on(page.shown, shown => {
      setProblem(undefined)
      if (shown && !holds(shown)) refresh()
    }),
  )
  page.onHostChange(({ conversation }) => {
    const shown = page.shown()
    if (conversation === undefined || conversation === known()?.id || (shown && !holds(shown))) refresh()
  })
  // Not every DSH passes changes on, and none does while it is out of reach.
  page.onFocus(refresh)
  page.onReconnect(() => {
    // A store that was replaced counts from the start.
    newest = { revision: 0, request: requests }
    refresh()
  })

  return {
    known,
    problem,
    sessions,
    holds,
    treeOf: sessionId => (holds(sessionId) ? tree() : undefined),
    madeBy: requestId => versions().find(version => version.requestId === requestId),
    load,

    sessionFor(messageId, from) {
      // Built anew, since prompts do not rebuild the one that is drawn.
      const now = buildTree()
      const version = now.versions.get(messageId)
      return version && ([...now.heldBy(from)].includes(version) ? from : now.destinationOf(version))
    },
  }
}
