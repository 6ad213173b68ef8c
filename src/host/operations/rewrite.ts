// Corrects a reply, removes a turn, or redoes a turn from one of its steps.
import { randomUUID } from 'node:crypto'
import type { RequestOf } from '../../core/endpoints.ts'
import { modelAt, typedMessages, type Log, type Message } from '../../core/log/log.ts'
import { REDO_SUMMARY } from '../../core/log/rewrite/marks.ts'
import { redoText, type TurnStep } from '../../core/log/rewrite/redo.ts'
import { messageIds } from '../../core/log/shared.ts'
import { whyNotSendable } from '../../core/policy.ts'
import type { Host } from '../dsh/port.ts'
import type { Operation } from '../engine/engine.ts'
import type { Plugin } from '../plugin.ts'
import { refuse, refuseAs, refuseIf } from '../refusal.ts'
import { checkModel, typedSource } from './edited-message.ts'
import { factsOf, makeVersion, planEffects, type Made, type VersionPlan } from './make-version.ts'
import { planRewrite, type PlannedRewrite } from './rewrite-plan.ts'

export function rewrite(plugin: Plugin, request: RequestOf<'rewrite'>): Operation<VersionPlan, Made> {
  const { kind, text = '' } = request
  return {
    async plan() {
      if (kind === 'remove' && text !== '') refuse('bad-request', 'request/text has no use in a removal')
      if (kind === 'correct' || text.trim() !== '') refuseIf(whyNotSendable(text, 0))
      const planned = await planRewrite(plugin, request)
      const { source, history, cut, model, planMode, replaced, message, detail, step } = planned
      const log = source.events
      const sends = step ? await messagesToRedo(plugin.host, planned, step, request) : []
      const effects = await planEffects(plugin, planned.inheritance, planned.point, request)

      const answeredBy = step ? model.model : modelAt(log, message.seq)
      const version = {
        kind,
        detail,
        replaced: factsOf(log, replaced.data, replaced),
        message: { ...factsOf(log, message.data, message), model: answeredBy, time: Date.now() },
        position: typedMessages(log, replaced.seq).length,
      }
      const common = { source, cut, model, planMode, version, sends, ...effects }
      return step ? common : { ...common, rewritten: history, checkSource: now => refuseNewMessages(log, now) }
    },

    commit: (plan, record) => makeVersion(plugin, plan, request, record),
  }
}

/** The later turns are to stay, so one that began after the plan must not be left behind. */
function refuseNewMessages(planned: Log, now: Log): void {
  if (messageIds(now).size > messageIds(planned).size) refuse('turn-running')
}

async function messagesToRedo(
  host: Host,
  planned: PlannedRewrite,
  step: TurnStep,
  { text = '', timeZone }: RequestOf<'rewrite'>,
): Promise<Message[]> {
  await checkModel(host, planned, planned.model, false)
  const notice = host.notice(redoText(step), REDO_SUMMARY)
  if (text.trim() === '') return [notice]
  await host.checkMentions(text).catch(refuseAs('bad-mention'))
  const source = typedSource(timeZone, planned.replaced.data)
  const guidance: Message = { id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source }
  return step.questions.length > 0 ? [notice, guidance] : [guidance]
}
