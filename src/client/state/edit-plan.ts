// What sending from an open editor would do, kept up to date.
import { createMemo, createResource, type Accessor } from 'solid-js'
import type { MessageRequest } from '../../core/endpoints.ts'
import type { Failure } from '../../core/failure.ts'
import type { FilePlan } from '../../core/files/types.ts'
import type { EditPlan } from '../../core/replies.ts'
import { preference, stopsWork, type PreferenceKey } from '../../core/status.ts'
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
  /** Undefined unless some have changed since the message. */
  files: Accessor<FilePlan | undefined>
  usuallyRestores: Accessor<boolean>
  restores: Accessor<boolean>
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

  const usually = (key: PreferenceKey) => (): boolean => {
    const status = settings.status()
    return status !== undefined && preference(status, key)
  }
  const usuallyRestores = usually('restoreFiles')

  return {
    plan,
    problem: () => failureIn(answer()),

    usuallyArchives: usually('archiveOriginal'),
    usuallyRestores,
    files: () => (plan()?.files.files.length ? plan()?.files : undefined),
    restores: () => changes().restoreFiles ?? usuallyRestores(),

    stops() {
      const now = plan()
      return now && stopsWork(now.status, changes().archive) ? now.work.map(({ id }) => id) : []
    },
  }
}
