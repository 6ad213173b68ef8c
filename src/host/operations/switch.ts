// Makes another version the head. It stops nothing.
import type { RequestOf } from '../../core/endpoints.ts'
import { allowsMore, isPlanning } from '../../core/log/settings.ts'
import type { SwitchReply } from '../../core/replies.ts'
import type { Operation } from '../engine/engine.ts'
import { carryOver, moveHead, sharedRows } from '../engine/head.ts'
import type { Rows } from '../engine/rows.ts'
import { gather } from '../inherit/holdings.ts'
import { archivesOriginal, relativesOf, type Plugin } from '../plugin.ts'
import { report } from '../report.ts'
import { readSession } from './target.ts'

export function switchTo(
  plugin: Plugin,
  rows: Rows,
  { sessionId, from }: RequestOf<'switch'>,
): Operation<SwitchReply, SwitchReply> {
  const { host, store } = plugin
  const conversation = store.conversations.of(sessionId)

  return {
    async plan() {
      const opened = await readSession(host, sessionId)
      // The user must be able to get away from a version that DSH cannot read.
      const left =
        store.conversations.of(from) === conversation ? await host.readLog(from).catch(() => undefined) : undefined
      return {
        widerPermissions: left !== undefined && allowsMore(opened.events, left.events),
        planModeOff: left !== undefined && isPlanning(left.events) && !isPlanning(opened.events),
      }
    },

    async commit(reply) {
      const archive = archivesOriginal(plugin)
      const before = sharedRows(plugin, sessionId)
      // A crash after this needs no journal: a version that was left loses its row again.
      await rows.show(sessionId)
      moveHead(plugin, conversation, sessionId, archive)
      await gather(plugin, sessionId, relativesOf(plugin, sessionId)).catch(report)
      await carryOver(plugin, { pin: [from], name: archive ? before : [] }, sessionId)
      return reply
    },
  }
}
