// What sending from an open editor would do, kept up to date.
import { createMemo, createResource, type Accessor } from 'solid-js'
import type { MessageRequest } from '../../core/endpoints.ts'
import type { Failure } from '../../core/failure.ts'
import type { EditPlan } from '../../core/replies.ts'
import { preference, stopsWork } from '../../core/status.ts'
import { failureIn, valueIn } from './ask.ts'
import type { Changes } from './changes.ts'
import type { State } from './index.ts'

export interface LivePlan {
  /** The host's answer. The editor opens without waiting for it. */
  plan: Accessor<EditPlan | undefined>
  problem: Accessor<Failure | undefined>
  usuallyArchives: Accessor<boolean>
  /** The ids of the work that the editor says will stop. */
  stops: Accessor<string[]>
}

export function createLivePlan(
  { page, settings, editing }: Pick<State, 'page' | 'settings' | 'editing'>,
  request: MessageRequest,
  changes: Accessor<Changes>,
): LivePlan {
  const isRunning = createMemo(() => page.isRunning(request.sessionId))
  // It changes with the config, and when a turn starts or ends. Only the answer to the latest request counts.
  const [answer] = createResource(
    () => [settings.status(), isRunning()],
    () => editing.plan(request),
  )
  const plan = createMemo<EditPlan | undefined>(earlier => valueIn(answer()) ?? earlier)

  return {
    plan,
    problem: () => failureIn(answer()),

    usuallyArchives() {
      const status = settings.status()
      return status !== undefined && preference(status, 'archiveOriginal')
    },

    stops() {
      const now = plan()
      return now && stopsWork(now.status, changes().archive) ? now.work.map(({ id }) => id) : []
    },
  }
}
