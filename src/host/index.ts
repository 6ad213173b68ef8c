// The host half's entry. It exports no `Config`: a failing one stops all of DSH, so the config is checked in `apply`.
import { parseConfig } from '../core/config.ts'
import { createService } from './api/service.ts'
import { connect, type Context } from './dsh/index.ts'
import { report } from './report.ts'
import { start, type Running } from './start.ts'

export type { EditOptions, MessageRequest, RewriteOptions } from '../core/endpoints.ts'
export type { Failure, FailureCode, Result } from '../core/failure.ts'
export type { FilePlan, PlannedFile, Restored } from '../core/files/types.ts'
export type { ArchivedOriginal, EditReply } from '../core/replies.ts'
export type { ChatEdit, ListedVersion, NewVersion } from './api/chat-edit.ts'

export const name = 'chat-edit'

export function apply(ctx: Context, rawConfig: unknown): void {
  const config = parseConfig(rawConfig)
  if (!config.ok)
    config.problems.forEach(({ message }) => report(`Editing is off until the config is fixed. ${message}`))

  // Provided at once: DSH refuses to boot if a plugin still waits for a service when the last `apply` has returned.
  let running: Promise<Running> | undefined
  ctx.provide(
    'chatEdit',
    createService(() => running),
  )

  connect(ctx, async host => {
    running = start(host, config, new URL(/* @vite-ignore */ './files-worker.js', import.meta.url))
    const started = await running.catch(report)
    return async () => {
      running = undefined
      await started?.close()
    }
  })
}
