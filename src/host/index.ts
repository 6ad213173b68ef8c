// The host half's entry. It exports no `Config`: a failing one stops all of DSH, so the config is checked in `apply`.
import { parseConfig } from '../core/config.ts'
import { connect, type Context } from './dsh/index.ts'
import { METHODS, Operations } from './operations.ts'
import { report } from './refusal.ts'
import { createService } from './service.ts'
import { Store } from './store.ts'

export type { Failure, FailureCode, Result } from '../core/failure.ts'
export type { ArchivedOriginal, EditReply, EditRequest, MessageRequest } from '../core/protocol.ts'
export type { ListedVersion } from './queries.ts'
export type { ChatEdit } from './service.ts'

export const name = 'chat-edit'

export function apply(ctx: Context, rawConfig: unknown): void {
  const config = parseConfig(rawConfig)
  if (!config.ok)
    config.problems.forEach(({ message }) => report(`Editing is off until the config is fixed. ${message}`))

  connect(ctx, async host => {
    const store = await Store.open(host)
    store.problems.forEach(problem => report(`Editing is off: ${problem}`))
    let operations: Operations | undefined
    try {
      const plugin = { host, store, config }
      const started = (operations = new Operations(plugin))
      host.serve(METHODS, (method, request) => started.serve(method, request))
      host.provide('chatEdit', createService(plugin, started))
    } catch (error) {
      report(error)
    }
    return async () => {
      await operations?.drain()
      await store.close()
    }
  })
}
