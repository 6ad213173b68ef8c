// An edit or a retry.
import { isDeepStrictEqual } from 'node:util'
import type { RequestOf } from '../../core/endpoints.ts'
import { excerptOf } from '../../core/log/content.ts'
import type { Operation } from '../engine/engine.ts'
import type { Plugin } from '../plugin.ts'
import { planEdit } from './edit-plan.ts'
import { editedMessage } from './edited-message.ts'
import { factsOf, makeVersion, planEffects, type Made, type VersionPlan } from './make-version.ts'
import { pointBefore } from './restore.ts'

export function edit(plugin: Plugin, request: RequestOf<'edit'>): Operation<VersionPlan, Made> {
  return {
    async plan() {
      const planned = await planEdit(plugin, request)
      const { source, cut, plan, inheritance } = planned
      const edited = await editedMessage(plugin.host, planned, request)
      const effects = await planEffects(plugin, inheritance, pointBefore(planned), request)

      const model = request.model ?? plan.model
      const version: VersionPlan['version'] = {
        kind: isDeepStrictEqual(edited.content, cut.message.content) ? 'retry' : 'edit',
        replaced: factsOf(source.events, cut.message, cut),
        message: { id: edited.id, excerpt: excerptOf(edited.content), model: model.model, time: Date.now() },
        position: cut.position,
      }
      return { source, cut, model, planMode: plan.planMode, version, sends: [edited], ...effects }
    },

    commit: (plan, record) => makeVersion(plugin, plan, request, record),
  }
}
