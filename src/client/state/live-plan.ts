// What sending from an open editor would do, kept up to date.
import { createMemo, createResource, type Accessor } from 'solid-js'
import type { Failure, Result } from '../../core/failure.ts'
import type { FilePlan, ShownFile } from '../../core/files/types.ts'
import type { Effects } from '../../core/replies.ts'
import { preference, stopsWork, type PreferenceKey } from '../../core/status.ts'
import { failureIn, valueIn } from './ask.ts'
import type { Changes } from './changes.ts'
import type { OpenEditor } from './editing.ts'
import { asShown } from './file-ticks.ts'
import type { State } from './index.ts'

export interface LivePlan<Plan extends Effects = Effects> {
  /** The host's answer. The editor opens without waiting for it. */
  plan: Accessor<Plan | undefined>
  problem: Accessor<Failure | undefined>
  usuallyArchives: Accessor<boolean>
  /** The ids of the work that the editor says will stop. */
  stops: Accessor<string[]>
  /** Undefined unless some have changed since the message. */
  files: Accessor<FilePlan | undefined>
  usuallyRestores: Accessor<boolean>
  restores: Accessor<boolean>
  /** What a send tells the host that the user has seen. Undefined unless files are to be restored. */
  shownFiles: Accessor<ShownFile[] | undefined>
}

export function createLivePlan<Plan extends Effects>(
  { page, settings }: Pick<State, 'page' | 'settings'>,
  open: OpenEditor,
  load: () => Promise<Result<Plan>>,
): LivePlan<Plan> {
  const changes = (): Changes => open.draft().changes
  const isRunning = createMemo(() => page.isRunning(open.sessionId))
  // It changes with the config, and when a turn starts or ends. Only the answer to the latest request counts.
  const [answer] = createResource(() => [settings.status(), isRunning()], load)
  const plan = createMemo<Plan | undefined>(earlier => valueIn(answer()) ?? earlier)

  const usually = (key: PreferenceKey) => (): boolean => {
    const status = settings.status()
    return status !== undefined && preference(status, key)
  }
  const usuallyRestores = usually('restoreFiles')
  const restores = (): boolean => changes().restoreFiles ?? usuallyRestores()

  return {
    plan,
    problem: () => failureIn(answer()),

    usuallyArchives: usually('archiveOriginal'),
    usuallyRestores,
    files: () => (plan()?.files.files.length ? plan()?.files : undefined),
    restores,

    shownFiles() {
      const now = plan()?.files
      if (!restores() || now?.problem || settings.status()?.config?.files.record === 'off') return undefined
      // If the plan has not come yet, nothing was shown, and the host turns down a send that would restore a file.
      return now ? asShown(now, changes().ticks) : []
    },

    stops() {
      const now = plan()
      return now && stopsWork(now.status, changes().archive) ? now.work.map(({ id }) => id) : []
    },
  }
}
