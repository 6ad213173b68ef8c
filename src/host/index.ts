// The host half's entry. It exports no `Config`: a failing one stops all of DSH, so the config is checked in `apply`.
import { parseConfig } from '../core/config.ts'
import { connect, type Context } from './dsh/index.ts'
import { Operations } from './operations.ts'
import type { Plugin } from './plugin.ts'
import { report } from './refusal.ts'
import { METHODS } from './requests.ts'
import { createService } from './service.ts'
import { Store } from './store.ts'

export type { Failure, FailureCode, Result } from '../core/failure.ts'
export type { ArchivedOriginal, EditOptions, EditReply, MessageRequest } from '../core/protocol.ts'
export type { ChatEdit, ListedVersion } from './chat-edit.ts'

export const name = 'chat-edit'

export function apply(ctx: Context, rawConfig: unknown): void {
  const config = parseConfig(rawConfig)
  if (!config.ok)
    config.problems.forEach(({ message }) => report(`Editing is off until the config is fixed. ${message}`))

  // Provided at once: DSH refuses to boot if a plugin still waits for a service when the last `apply` has returned.
  let running: Promise<Operations> | undefined
  ctx.provide(
    'chatEdit',
    createService(() => running),
  )

  connect(ctx, async host => {
    const opening = Store.open(host)
    running = opening.then(store => start({ host, store, config }))
    const operations = await running.catch(report)
    return async () => {
      running = undefined
      await operations?.drain()
      await (await opening).close()
    }
  })
}

function start(plugin: Plugin): Operations {
  plugin.store.problems.forEach(problem => report(`Editing is off: ${problem}`))
  const operations = new Operations(plugin)
  plugin.host.serve(METHODS, (method, request) => operations.serve(method, request))
  return operations
}
