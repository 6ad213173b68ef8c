// An edit is done once its branch has accepted the message, but DSH may compact first, and the user may stop that.
// This sees each such message into the transcript, or else back to the user.
import { excerptOf } from '../../core/log/content.ts'
import { hasMessage, isTyped, modelAt, skim } from '../../core/log/log.ts'
import { findSending } from '../../core/log/queue.ts'
import type { Version } from '../../core/versions/version.ts'
import { change, hasTurn, type Plugin } from '../plugin.ts'

export async function followFirstMessages(plugin: Plugin, conversation: string): Promise<void> {
  for (const version of plugin.store.conversations.notBegunIn(conversation)) await follow(plugin, conversation, version)
}

async function follow(plugin: Plugin, conversation: string, version: Version): Promise<void> {
  const { host, store } = plugin
  const { session, message, position, sent = '' } = version
  // The queue is read first, since a message moves from it to the transcript.
  const isInTurn = hasTurn(plugin, session)
  const waiting = (await host.queueOf(session)).find(({ id }) => id === sent)
  if (waiting && (isInTurn || !waiting.taken)) return
  const events = (await host.readLog(session))?.events ?? []
  const sending = findSending(events, sent, position)
  if (!sending || hasMessage(events, sent)) return store.conversations.begin(session, message)

  const lost = sending.messages.filter(({ id }) => !hasMessage(events, id) && !store.handbacks.has(id))
  if (lost.length > 0)
    change(plugin, conversation, () => lost.forEach(each => store.handbacks.add(conversation, { ...each, session })))
  // A redo's arrows are on a message that it kept.
  if (sent !== message.id) return store.conversations.begin(session, message)

  // Whatever the user sends there instead takes the message's place, and so gets its arrows.
  const instead = skim(events, sending.seq).find(isTyped)
  if (!instead) return
  const { data, seq, time } = instead
  const facts = { id: data.id, excerpt: excerptOf(data.content), model: modelAt(events, seq), time }
  change(plugin, conversation, () => store.conversations.begin(session, facts))
}
