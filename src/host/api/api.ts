// Everything that can be asked of the host half. The endpoints and the service both call it.
import type { Method, ReplyOf, RequestOf } from '../../core/endpoints.ts'
import type { Engine } from '../engine/engine.ts'
import { describeEdit } from '../operations/edit-plan.ts'
import { edit } from '../operations/edit.ts'
import type { Made } from '../operations/make-version.ts'
import { restoreFiles } from '../operations/restore.ts'
import { describeRewrite } from '../operations/rewrite-plan.ts'
import { rewrite } from '../operations/rewrite.ts'
import { switchTo } from '../operations/switch.ts'
import { statusOf, workingVersions, type Plugin } from '../plugin.ts'
import { refuse } from '../refusal.ts'
import { createCatalogApi } from './catalog.ts'
import { editOnce } from './edit-once.ts'
import { exportConversation } from './export.ts'
import { changedFiles, recordedFiles, versionFiles } from './files.ts'
import { conversation, listArchived } from './queries.ts'
import { checked } from './requests.ts'
import { exchange, listMessages } from './transcript.ts'

type Handlers = { [Name in Method]: (request: RequestOf<Name>) => ReplyOf<Name> | Promise<ReplyOf<Name>> }

export interface Api {
  plugin: Plugin
  engine: Engine
  /** Rejects with a refusal. `toResult` turns that into what a caller gets. */
  call<Name extends Method>(method: Name, request: unknown): Promise<ReplyOf<Name>>
  edit(request: RequestOf<'edit'>): Promise<Made>
  rewrite(request: RequestOf<'rewrite'>): Promise<Made>
}

export function createApi(plugin: Plugin, engine: Engine): Api {
  const { host, store, files } = plugin
  const once = editOnce(plugin, engine)
  const make: Pick<Api, 'edit' | 'rewrite'> = {
    edit: request => once(request, edit(plugin, request)),
    rewrite: request => once(request, rewrite(plugin, request)),
  }

  const handlers: Handlers = {
    status: () => statusOf(plugin),
    conversation({ sessionId }) {
      const reply = conversation(plugin, engine.rows, sessionId)
      // Such as what another DSH on this home left when it crashed.
      if (store.journal.open().some(operation => operation.conversation === reply.id)) engine.settle(sessionId)
      return reply
    },
    working: ({ sessionId }) => workingVersions(plugin, sessionId),
    exchange: request => exchange(plugin, request),
    messages: request => listMessages(plugin, request),
    ...createCatalogApi(plugin, engine),
    listHidden: () => store.catalog.hidden(),
    export: request => exportConversation(plugin, request),
    plan: request => describeEdit(plugin, request),
    edit: async request => (await make.edit(request)).reply,
    planRewrite: request => describeRewrite(plugin, request),
    rewrite: async request => (await make.rewrite(request)).reply,
    switch: request => engine.run(request.sessionId, switchTo(plugin, engine.rows, request)),
    arrived: ({ sessionId }) => engine.arrived(sessionId),
    files: ({ sessionId }) => versionFiles(plugin, sessionId),
    changedFiles: ({ sessionId }) => changedFiles(plugin, sessionId),
    filePlan: ({ sessionId, point }) => files.plan(sessionId, point),
    fileDiff: async ({ sessionId, point, path, until }) =>
      (await files.diff(sessionId, point, path, until)) ?? refuse('file-not-recorded'),
    restoreFiles: request => engine.run(request.sessionId, restoreFiles(plugin, request)),
    restoreProgress: ({ sessionId }) => files.progress(sessionId) ?? null,
    recordedFiles: ({ sessionId }) => recordedFiles(plugin, sessionId),
    async clearFiles() {
      await files.clear()
      host.tellTabs({})
      return null
    },
    takeHandbacks: ({ ids, taker }) => store.handbacks.take(ids, taker),
    listArchived: ({ limit }) => listArchived(plugin).slice(0, limit),
    async restore({ sessionIds }) {
      for (const sessionId of sessionIds) await engine.alone(sessionId, () => engine.rows.restore(sessionId))
      return null
    },
    async archive({ sessionIds }) {
      const stay: string[] = []
      for (const id of sessionIds) if (await engine.alone(id, () => engine.rows.hide(id))) stay.push(id)
      return stay
    },
    setPreference({ key, value }) {
      if (store.problems.length > 0) refuse('storage', store.problems.join('; '))
      store.setOverride(key, value)
      host.tellTabs({})
      return statusOf(plugin)
    },
  }

  return { plugin, engine, ...make, call: async (method, request) => handlers[method](checked(method, request)) }
}
