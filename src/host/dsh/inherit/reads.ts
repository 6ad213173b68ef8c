// DSH lets a session change only a file that it has read. It remembers that in memory, for one loaded session.
import { repliesIn, skim, type Log } from '../../../core/log/log.ts'
import { firstIdOf } from '../../../core/log/rewrite/marks.ts'
import type { Agent, Context, Session } from '../services.ts'

/** How many replies' reads are kept. The oldest go first. A forgotten read costs only a second one. */
const MOST_REMEMBERED = 20_000

/** By the reply whose tool calls made them, so that they belong to every version that holds it. Outlasts a config reload. */
const readsByReply = new Map<string, [target: object, observation: object][]>()
const restored = new WeakSet<Session>()

export function watchReads(ctx: Context): void {
  // Forgotten in a config reload: after a missed reply, its reads would count for the turn before.
  const lastReplies = new WeakMap<Session, string>()
  ctx.on('session/event', (session, event) => {
    for (const { id } of repliesIn([event])) lastReplies.set(session, id)
  })
  ctx.on('fs/observed', (target, observation, by) => {
    // A restored read comes from no tool call.
    const reply = by?.callId && by.agent && lastReplies.get(by.agent.session)
    if (!reply) return
    readsByReply.set(reply, [...(readsByReply.get(reply) ?? []), [target, observation]])
    if (readsByReply.size > MOST_REMEMBERED) readsByReply.delete(readsByReply.keys().next().value ?? '')
  })
}

/** Each read says how the file was then, so DSH still refuses one that has changed since. */
export function restoreReads(root: Context, agent: Agent, log: Log): void {
  if (restored.has(agent.session)) return
  restored.add(agent.session)
  for (const { id } of repliesIn(skim(log))) {
    for (const [target, observation] of readsByReply.get(firstIdOf(id)) ?? [])
      root.emit('fs/observed', target, observation, { agent })
  }
}
