// An edit or a retry, in the steps of docs/architecture.md.
import { isDeepStrictEqual } from 'node:util'
import type { RequestOf } from '../../core/endpoints.ts'
import { excerptOf } from '../../core/log/content.ts'
import { modelAt, type Message, type ModelChoice } from '../../core/log/log.ts'
import { findFlaw } from '../../core/log/verify.ts'
import type { EditReply } from '../../core/replies.ts'
import { stopsWork } from '../../core/status.ts'
import type { Operation } from '../engine/engine.ts'
import { passOn } from '../inherit/inheritance.ts'
import type { Plugin } from '../plugin.ts'
import { refuse } from '../refusal.ts'
import type { NewVersion } from '../store/conversations.ts'
import { planEdit, type PlannedEdit } from './edit-plan.ts'
import { editedMessage } from './edited-message.ts'
import { checkFiles, pointBefore, restoreAsStep, type FilesToRestore } from './restore.ts'
import { refuseUnseenWork, stopWork } from './stop.ts'
import { readSession } from './target.ts'

interface PreparedEdit extends PlannedEdit {
  edited: Message
  model: ModelChoice
  stops: boolean
  files?: FilesToRestore
}

export interface Edited {
  reply: EditReply
  /** Resolves when the message is in the transcript, or the turn has ended without it. */
  begun?: Promise<unknown>
}

export function edit(plugin: Plugin, request: RequestOf<'edit'>): Operation<PreparedEdit, Edited> {
  const { host } = plugin
  const { sessionId, requestId, archive, shown, shownFiles } = request
  return {
    async plan() {
      const planned = await planEdit(plugin, request)
      const edited = await editedMessage(host, planned, request)
      const stops = stopsWork(planned.plan.status, archive)
      if (stops) refuseUnseenWork(plugin, planned.inheritance, shown)
      const files = request.restoreFiles ? { sessionId, point: pointBefore(planned), shownFiles } : undefined
      if (files) await checkFiles(plugin, files, stops)
      return { ...planned, edited, files, model: request.model ?? planned.plan.model, stops }
    },

    async commit(prepared, record) {
      const { source, cut, model, edited, plan, inheritance } = prepared
      const announce = (session: string): void =>
        record({ kind: 'branch', version: describe(prepared, session, requestId), archive })
      const branch = await host.branch({ source, cut, model, planMode: plan.planMode, announce })

      // Against the source as it is now, since its permissions may have changed meanwhile.
      const { events } = await readSession(host, sessionId)
      const expected = { source: events, history: inheritance.history, inbox: cut.putBack, planMode: plan.planMode }
      const flaw = findFlaw(expected, await branch.inspect())
      if (flaw) refuse('unverified', flaw)

      if (prepared.stops) await stopWork(plugin, inheritance, shown, record)
      if (prepared.files) await restoreAsStep(plugin, prepared.files, record)

      const { begun } = await passOn(plugin, inheritance, branch.id, () => branch.send(edited))
      return { reply: { sessionId: branch.id, messageId: edited.id }, begun }
    },
  }
}

function describe({ source, cut, model, edited }: PreparedEdit, session: string, requestId: string): NewVersion {
  return {
    session,
    source: source.id,
    kind: isDeepStrictEqual(edited.content, cut.message.content) ? 'retry' : 'edit',
    replaced: {
      id: cut.message.id,
      excerpt: excerptOf(cut.message.content),
      model: modelAt(source.events, cut.seq),
      time: cut.time,
    },
    message: { id: edited.id, excerpt: excerptOf(edited.content), model: model.model, time: Date.now() },
    position: cut.position,
    requestId,
  }
}
