// Finds the message that a request names.
import type { MessageRequest } from '../../core/endpoints.ts'
import { isAttachment, textOf } from '../../core/log/content.ts'
import { findCut, type Cut } from '../../core/log/cut.ts'
import { messageOf, promptOfReply, skim, type Log } from '../../core/log/log.ts'
import type { TypedMessage } from '../../core/replies.ts'
import { messageIdOf } from '../../core/versions/version.ts'
import type { Host, SessionLog } from '../dsh/port.ts'
import { refuse, refuseAs } from '../refusal.ts'

export interface Target {
  source: SessionLog
  cut: Cut
  message: TypedMessage
}

export const readSession = async (host: Host, sessionId: string): Promise<SessionLog> =>
  (await host.readLog(sessionId).catch(refuseAs('session-unreadable'))) ?? refuse('session-not-found')

/** The very event that a request names, or -1. */
export function seqNamed(log: Log, request: MessageRequest): number {
  if ('seq' in request) return request.seq
  const id = 'replyId' in request ? request.replyId : messageIdOf(request.messageId)
  return skim(log).find(event => messageOf(event)?.id === id)?.seq ?? -1
}

const seqOf = (log: Log, request: MessageRequest): number | undefined =>
  'replyId' in request ? promptOfReply(log, request.replyId)?.seq : seqNamed(log, request)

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
