// The Cordis service `chatEdit`, for other plugins. docs/service.md is its manual.
import { randomUUID } from 'node:crypto'
import type { Result } from '../core/failure.ts'
import type { ArchivedOriginal, Arrival, EditReply, EditRequest, MessageRequest } from '../core/protocol.ts'
import type { Operations } from './operations.ts'
import type { Plugin } from './plugin.ts'
import { listVersions, type ListedVersion } from './queries.ts'
import { toResult } from './refusal.ts'
import { checked } from './schemas.ts'
import { findTarget } from './target.ts'

/** No method rejects: a failure is a result with a `code`. */
export interface ChatEdit {
  /** Edits a message and archives the original, as the editor does. Open tabs follow to the new version. */
  edit(
    request: Omit<EditRequest, 'requestId'> & { requestId?: string },
  ): Promise<Result<EditReply & Pick<Arrival, 'stillVisible'>>>
  /** A message's text as it was typed. */
  getText(request: MessageRequest): Promise<Result<string>>
  /** Fails with `not-archived` if the session works or would lose a worktree. */
  archive(sessionId: string): Promise<Result<void>>
  /** A later switch leaves the session in the sidebar. */
  unarchive(sessionId: string): Promise<Result<null>>
  listArchived(): Promise<Result<ArchivedOriginal[]>>
  /** The versions in a session's conversation, in the order of the Versions tab. */
  versions(sessionId: string): Promise<Result<ListedVersion[]>>
}

export function createService(plugin: Plugin, operations: Operations): ChatEdit {
  const checkedId = (sessionId: string): string => checked('conversation', { sessionId }).sessionId
  return {
    async edit(request) {
      const edited = await operations.call('edit', { ...request, requestId: request?.requestId ?? randomUUID() })
      if (!edited.ok) return edited
      const arrival = await operations.call('arrive', {
        sessionId: edited.value.sessionId,
        from: request.sessionId,
        archive: request.archive,
      })
      // The edit stands even if the original could not be archived.
      const stillVisible: Arrival['stillVisible'] = arrival.ok
        ? arrival.value.stillVisible
        : [{ sessionId: request.sessionId, obstacle: 'refused' }]
      return { ok: true, value: { ...edited.value, stillVisible } }
    },
    getText: request => toResult(async () => (await findTarget(plugin.host, checked('preview', request))).message.text),
    archive: sessionId => toResult(() => operations.archive(checkedId(sessionId))),
    unarchive: sessionId => operations.call('restore', { sessionIds: [sessionId] }),
    listArchived: () => operations.call('listArchived', {}),
    versions: sessionId => toResult(() => listVersions(plugin, checkedId(sessionId))),
  }
}
