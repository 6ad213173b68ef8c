// Whether a message may be edited, and what that would do. The editor shows this, and an edit starts from it.
import type { Config } from '../../core/config.ts'
import type { MessageRequest } from '../../core/endpoints.ts'
import { mayChangeFiles } from '../../core/files/tools.ts'
import { tokensResent, turnsFrom } from '../../core/log/cost.ts'
import { skim } from '../../core/log/log.ts'
import { isPlanning } from '../../core/log/settings.ts'
import { toolsCalled } from '../../core/log/tools.ts'
import { whyNotEditable } from '../../core/policy.ts'
import type { EditPlan } from '../../core/replies.ts'
import { describeInheritance, planInheritance, type Inheritance } from '../inherit/inheritance.ts'
import type { Plugin } from '../plugin.ts'
import { refuseIf } from '../refusal.ts'
import { isConversationBusy, refuseMissingWorkspace, statusForEditing } from './preconditions.ts'
import { pointBefore } from './restore.ts'
import { findTarget, type Target } from './target.ts'

export interface PlannedEdit extends Target {
  config: Config
  plan: Pick<EditPlan, 'status' | 'model' | 'models' | 'planMode'>
  inheritance: Inheritance
}

export async function planEdit(plugin: Plugin, request: MessageRequest): Promise<PlannedEdit> {
  const { host } = plugin
  const { status, config } = statusForEditing(plugin)
  const target = await findTarget(host, request)
  const { source, cut, message } = target
  const working = isConversationBusy(plugin, source.id)
  const subject = { messageClass: cut.messageClass, attachments: message.attachments, subagent: source.subagent }
  refuseIf(whyNotEditable(config, { ...subject, working }))
  refuseMissingWorkspace(host, source.id)

  const settings = await host.composerSettings(source.id)
  // Redoing a planning request must never carry it out.
  const planMode = settings.planMode || isPlanning(source.events, cut.seq)
  const inheritance = await planInheritance(plugin, source, skim(source.events, 0, cut.length))
  return { ...target, config, inheritance, plan: { ...settings, status, planMode } }
}

/** Adds what only the editor needs, so that a send does not wait for it. */
export async function describeEdit(plugin: Plugin, request: MessageRequest): Promise<EditPlan> {
  const planned = await planEdit(plugin, request)
  const { source, cut, message, plan, inheritance } = planned
  return {
    ...message,
    ...plan,
    ...(await describeInheritance(plugin, inheritance)),
    turns: turnsFrom(source.events, cut.seq),
    tokensResent: tokensResent(source.events, cut.length),
    ranTools: toolsCalled(skim(source.events, cut.seq)).some(mayChangeFiles),
    files: await plugin.files.plan(request.sessionId, pointBefore(planned)),
  }
}
