// Finds the message that a request names.
import type { MessageRequest } from '../../core/endpoints.ts'
import { isAttachment, textOf } from '../../core/log/content.ts'
import { findCut, type Cut } from '../../core/log/cut.ts'
import { isTyped, promptOfReply, skim, type Log } from '../../core/log/log.ts'
import type { TypedMessage } from '../../core/replies.ts'
import type { Host, SessionLog } from '../dsh/port.ts'
import { refuse, refuseAs } from '../refusal.ts'

export interface Target {
  source: SessionLog
  cut: Cut
  message: TypedMessage
}

export const readSession = async (host: Host, sessionId: string): Promise<SessionLog> =>
  (await host.readLog(sessionId).catch(refuseAs('session-unreadable'))) ?? refuse('session-not-found')

function seqOf(log: Log, request: MessageRequest): number | undefined {
  if ('seq' in request) return request.seq
  if ('replyId' in request) return promptOfReply(log, request.replyId)?.seq
  return skim(log).findLast(event => isTyped(event) && event.data.id === request.messageId)?.seq
}

export async function findTarget(host: Host, request: MessageRequest): Promise<Target> {
  const source = await readSession(host, request.sessionId)
  const cut = findCut(source.events, seqOf(source.events, request) ?? -1) ?? refuse('message-not-found')
  const { id, content } = cut.message
  return {
    source,
    cut,
    message: { id, seq: cut.seq, text: textOf(content), attachments: content.filter(isAttachment) },
  }
}
