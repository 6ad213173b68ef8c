// Finds the message that a request names, and decides whether it may be edited.
import type { Config } from '../core/config.ts'
import { isAttachment, textOf } from '../core/log/content.ts'
import { findCut, type Cut } from '../core/log/cut.ts'
import { isTyped, lastOf, promptOfReply, skim, type Log } from '../core/log/log.ts'
import { whyNotEditable } from '../core/policy.ts'
import { whyEditingIsOff, type MessageRequest, type Status, type TypedMessage } from '../core/protocol.ts'
import type { ComposerSettings, Host, SessionLog } from './dsh/port.ts'
import { statusOf, workingVersions, type Plugin } from './plugin.ts'
import { refuse, refuseIf } from './refusal.ts'

export interface Target {
  source: SessionLog
  cut: Cut
  message: TypedMessage
}

export interface EditableTarget extends Target, ComposerSettings {
  status: Status
  config: Config
}

function seqOf(log: Log, request: MessageRequest): number | undefined {
  if ('seq' in request) return request.seq
  if ('replyId' in request) return promptOfReply(log, request.replyId)?.seq
  return skim(log).findLast(event => isTyped(event) && event.data.id === request.messageId)?.seq
}

export async function findTarget(host: Host, request: MessageRequest): Promise<Target> {
  const source = (await host.readLog(request.sessionId)) ?? refuse('session-not-found')
  const cut = findCut(source.events, seqOf(source.events, request) ?? -1) ?? refuse('message-not-found')
  const { id, content } = cut.message
  return {
    source,
    cut,
    message: { id, seq: cut.seq, text: textOf(content), attachments: content.filter(isAttachment) },
  }
}

export async function findEditable(plugin: Plugin, request: MessageRequest): Promise<EditableTarget> {
  const { host } = plugin
  const status = statusOf(plugin)
  const { config } = status
  const off = whyEditingIsOff(status)
  if (!config || off.length > 0) refuse('editing-off', off.join('; '))

  const target = await findTarget(host, request)
  const { source, cut, message } = target
  const subject = { messageClass: cut.messageClass, attachments: message.attachments, subagent: source.subagent }
  refuseIf(whyNotEditable(config, { ...subject, working: workingVersions(plugin, source.id).length > 0 }))

  const settings = await host.composerSettings(source.id)
  // Redoing a planning request must never carry it out.
  const plannedThen = lastOf(source.events, 'plan/mode', cut.seq)?.data.active ?? false
  return { ...target, ...settings, plan: settings.plan || plannedThen, status, config }
}
