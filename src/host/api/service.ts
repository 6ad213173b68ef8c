// The Cordis service `chatEdit`, for other plugins. docs/service.md is its manual.
import { randomUUID } from 'node:crypto'
import type { Result } from '../../core/failure.ts'
import { hasMessage } from '../../core/log/log.ts'
import type { Arrival } from '../../core/replies.ts'
import type { RewriteKind } from '../../core/versions/version.ts'
import type { Made } from '../operations/make-version.ts'
import { pointBefore } from '../operations/restore.ts'
import { findTarget, readSession } from '../operations/target.ts'
import { refuse, toResult } from '../refusal.ts'
import type { Api } from './api.ts'
import type { ChatEdit, NewVersion } from './chat-edit.ts'
import { undoable, undoOf } from './files.ts'
import { listArchived, listVersions } from './queries.ts'
import { checked } from './requests.ts'

const checkedId = (sessionId: string): string => checked('conversation', { sessionId }).sessionId

const withId = (request: { requestId?: string }): object => ({
  ...request,
  requestId: request?.requestId ?? randomUUID(),
})

/** `running` gives nothing until DSH has the services that the plugin needs. */
export function createService(running: () => Promise<Api> | undefined): ChatEdit {
  const attempt = <Value>(work: (api: Api) => Promise<Value>): Promise<Result<Value>> =>
    toResult(async () => work(await (running() ?? refuse('editing-off', 'DSH’s web services are not running'))))

  /** Does what a tab would once the version is made. */
  async function arrive(api: Api, from: string, { reply, sent, begun }: Made): Promise<NewVersion> {
    const arrival = await toResult(() => api.engine.arrived(reply.sessionId))
    // The version stands even if the original could not be archived.
    const stillVisible: Arrival['stillVisible'] = arrival.ok
      ? arrival.value.stillVisible
      : [{ sessionId: from, obstacle: 'refused' }]
    await begun
    if (begun && sent && !hasMessage((await readSession(api.plugin.host, reply.sessionId)).events, sent))
      refuse('failed', 'the turn ended before it took the message, which goes back to the composer')
    return { ...reply, stillVisible }
  }

  const rewrite =
    (kind: RewriteKind): ChatEdit['redoFrom'] =>
    request =>
      attempt(async api => {
        const made = await api.rewrite(checked('rewrite', { ...withId(request), kind }))
        return arrive(api, request.sessionId, made)
      })

  return {
    edit: request =>
      attempt(async api => {
        const made = await api.edit(checked('edit', withId(request)))
        return arrive(api, request.sessionId, made)
      }),
    correctReply: rewrite('correct'),
    removeTurn: rewrite('remove'),
    redoFrom: rewrite('redo'),

    getText: request =>
      attempt(async ({ plugin }) => (await findTarget(plugin.host, checked('plan', request))).message.text),

    changedFiles: request =>
      attempt(async ({ plugin }) => {
        const target = await findTarget(plugin.host, checked('plan', request))
        return plugin.files.plan(target.source.id, pointBefore(target))
      }),

    undoRestore: sessionId =>
      attempt(async api => {
        const [newest] = undoable(await api.plugin.files.restores(checkedId(sessionId)))
        return api.call('restoreFiles', {
          requestId: randomUUID(),
          sessionId,
          point: undoOf(newest ?? refuse('nothing-to-undo')),
        })
      }),

    archive: sessionId =>
      attempt(async ({ plugin, engine }) => {
        await readSession(plugin.host, checkedId(sessionId))
        const obstacle = await engine.alone(sessionId, () => engine.rows.hide(sessionId))
        if (obstacle) refuse('not-archived', obstacle)
      }),

    unarchive: sessionId => attempt(api => api.call('restore', { sessionIds: [sessionId] })),

    listArchived: () =>
      attempt(async ({ plugin }) =>
        listArchived(plugin).flatMap(({ isOurs, sessionId, conversation, prompt, time }) =>
          isOurs ? { sessionId, conversation, prompt, time } : [],
        ),
      ),

    versions: (sessionId, options) =>
      attempt(({ plugin }) => listVersions(plugin, checkedId(sessionId), options?.withHidden === true)),

    label: request => attempt(api => api.call('label', request)),
    export: request => attempt(api => api.call('export', request)),
  }
}
