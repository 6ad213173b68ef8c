// Whether a message may be edited, and what that would do. The editor shows this, and an edit starts from it.
import { existsSync } from 'node:fs'
import type { Config } from '../../core/config.ts'
import type { MessageRequest } from '../../core/endpoints.ts'
import { countToolCalls, skim } from '../../core/log/log.ts'
import { isPlanning } from '../../core/log/settings.ts'
import { whyNotEditable } from '../../core/policy.ts'
import type { EditPlan } from '../../core/replies.ts'
import { whyEditingIsOff } from '../../core/status.ts'
import { statusOf, workInConversation, type Plugin } from '../plugin.ts'
import { refuse, refuseIf } from '../refusal.ts'
import { findTarget, type Target } from './target.ts'

export interface PlannedEdit extends Target {
  config: Config
  plan: EditPlan
}

export async function planEdit(plugin: Plugin, request: MessageRequest): Promise<PlannedEdit> {
  const { host } = plugin
  const status = statusOf(plugin)
  const { config } = status
  const off = whyEditingIsOff(status)
  if (!config || off.length > 0) refuse('editing-off', off.join('; '))

  const target = await findTarget(host, request)
  const { source, cut, message } = target
  const work = workInConversation(plugin, source.id)
  const subject = { messageClass: cut.messageClass, attachments: message.attachments, subagent: source.subagent }
  refuseIf(whyNotEditable(config, { ...subject, working: work.length > 0 }))
  if (source.folder !== undefined && !existsSync(source.folder)) refuse('workspace-missing', source.folder)

  const settings = await host.composerSettings(source.id)
  // Redoing a planning request must never carry it out.
  const planMode = settings.planMode || isPlanning(source.events, cut.seq)
  const ranTools = countToolCalls(skim(source.events, cut.seq)) > 0
  return { ...target, config, plan: { ...message, ...settings, status, work, planMode, ranTools } }
}
