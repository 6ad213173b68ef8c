// The Cordis service `chatEdit`, for other plugins. docs/service.md is its manual.
import { randomUUID } from 'node:crypto'
import type { Result } from '../core/failure.ts'
import type { Arrival } from '../core/protocol.ts'
import type { ChatEdit } from './chat-edit.ts'
import type { Operations } from './operations.ts'
import { listVersions } from './queries.ts'
import { refuse, toResult } from './refusal.ts'
import { checked } from './requests.ts'
import { findTarget } from './target.ts'

const checkedId = (sessionId: string): string => checked('conversation', { sessionId }).sessionId

/** `running` gives nothing until DSH has the services that the plugin needs. */
export function createService(running: () => Promise<Operations> | undefined): ChatEdit {
  const attempt = <Value>(work: (operations: Operations) => Promise<Value>): Promise<Result<Value>> =>
    toResult(async () => work(await (running() ?? refuse('editing-off', 'DSH’s web services are not running'))))

  return {
    edit: request =>
      attempt(async operations => {
        const edited = await operations.run('edit', { ...request, requestId: request?.requestId ?? randomUUID() })
        const { sessionId: from, archive } = request
        const arrival = await toResult(() => operations.run('arrive', { sessionId: edited.sessionId, from, archive }))
        // The edit stands even if the original could not be archived.
        const stillVisible: Arrival['stillVisible'] = arrival.ok
          ? arrival.value.stillVisible
          : [{ sessionId: from, obstacle: 'refused' }]
        return { ...edited, stillVisible }
      }),
    getText: request =>
      attempt(async ({ plugin }) => (await findTarget(plugin.host, checked('preview', request))).message.text),
    archive: sessionId => attempt(operations => operations.archive(checkedId(sessionId))),
    unarchive: sessionId => attempt(operations => operations.run('restore', { sessionIds: [sessionId] })),
    listArchived: () => attempt(operations => operations.run('listArchived', {})),
    versions: sessionId => attempt(({ plugin }) => listVersions(plugin, checkedId(sessionId))),
  }
}
