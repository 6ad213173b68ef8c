// How the disk differs from the version on screen, and restoring it. Looking never changes a file.
import { createEffect, createMemo, createResource, createSignal, on, onCleanup, type Accessor } from 'solid-js'
import type { Failure } from '../../core/failure.ts'
import type { FilePlan, RestoreProgress, VersionFiles } from '../../core/files/types.ts'
import type { Page } from '../dsh/port.ts'
import { failureIn, valueIn, type Ask } from './ask.ts'
import type { Conversation } from './conversation.ts'
import { asShown, type Ticks } from './file-ticks.ts'
import { newId } from './new-id.ts'
import type { Notices } from './notices.ts'
import type { Sending } from './sending.ts'

const PROGRESS_EVERY_MS = 300

export interface Files {
  /** Undefined in a conversation that has no versions. */
  of(sessionId: string): VersionFiles | undefined
  /** The version that the user chose to keep, until its bar has opened the review. */
  offered: Accessor<string | undefined>
  offer(sessionId: string | undefined): void
  isRestoring: Accessor<boolean>
  /** Only once a restore has taken a while. */
  progress: Accessor<RestoreProgress | undefined>
  restore(sessionId: string, plan: FilePlan, ticks?: Ticks): Promise<Failure | undefined>
  /** Resolves once the new answer is known. */
  refresh(): Promise<unknown>
}

interface Needs {
  page: Page
  ask: Ask
  conversation: Conversation
  sending: Sending
  notices: Notices
}

export function createFiles({ page, ask, conversation, sending, notices }: Needs): Files {
  const [isRestoring, setRestoring] = createSignal(false)
  const [offered, offer] = createSignal<string>()
  const [progress, setProgress] = createSignal<RestoreProgress>()

  const subject = createMemo(() => {
    const shown = page.shown()
    return shown && conversation.holds(shown) && conversation.sessions().size > 1 ? shown : undefined
  })
  /** The disk can change whenever one of the conversation's turns has run. */
  const running = createMemo(() => subject() && [...conversation.sessions()].filter(page.isRunning).join())
  const [answer, { refetch }] = createResource(
    () => {
      const sessionId = subject()
      return sessionId === undefined ? undefined : { sessionId, asOf: [conversation.known(), running()] }
    },
    async ({ sessionId }) => ({ sessionId, files: valueIn(await ask('files', { sessionId })) }),
  )

  const writingIn = createMemo(() => {
    const shown = page.shown()
    return shown && (isRestoring() || sending.in(shown)?.shownFiles) ? shown : undefined
  })
  createEffect(
    on(writingIn, sessionId => {
      setProgress(undefined)
      if (!sessionId) return
      const look = async (): Promise<void> => {
        const now = valueIn(await ask('restoreProgress', { sessionId }))
        if (writingIn() === sessionId) setProgress(now ?? undefined)
      }
      const timer = setInterval(() => page.watch(look()), PROGRESS_EVERY_MS)
      onCleanup(() => clearInterval(timer))
    }),
  )

  const refresh = async (): Promise<unknown> => refetch()

  return {
    of: sessionId => (subject() === sessionId && answer()?.sessionId === sessionId ? answer()?.files : undefined),
    offered,
    offer,
    isRestoring,
    progress,
    refresh,

    async restore(sessionId, plan, ticks) {
      setRestoring(true)
      const request = { requestId: newId(), sessionId, point: plan.point, shownFiles: asShown(plan, ticks) }
      const result = await ask('restoreFiles', request)
      await refresh()
      setRestoring(false)
      if (result.ok) notices.announce('filesRestored', String(result.value.restored.length))
      return failureIn(result)
    },
  }
}
