import type { LogEvent } from '../../core/log/log.ts'
import { inboxOf } from './activity.ts'
import type { Context, Line } from './line.ts'
import type { Branch, BranchPlan } from './port.ts'

export async function createBranch(root: Context, line: Line, plan: BranchPlan): Promise<Branch> {
  const agent = await line.fork(plan)
  // Unlike a follow-up, an injected message gets no turn of its own.
  for (const message of plan.cut.putBack) agent.inject(message)

  return {
    id: agent.id,

    inspect: async () => ({ log: (await line.read(agent.id))?.events ?? [], inbox: inboxOf(agent) }),

    async send(message) {
      const outcome = Promise.withResolvers<void>()
      const stopListening = root.on('session/event', (session: { id: string }, event: LogEvent) => {
        if (session.id !== agent.id) return
        if (event.type === 'user/message' && event.data.id === message.id) outcome.resolve()
        if (event.type !== 'turn/end') return
        const { reason } = event.data as { reason?: any }
        outcome.reject(new Error(reason.error?.message ?? `the turn was ${reason.kind} before it began`))
      })
      try {
        agent.followup(message)
        const idle = agent.whenIdle().then(() => Promise.reject(new Error('DSH did not take the message')))
        await Promise.race([outcome.promise, idle])
      } finally {
        stopListening()
      }
      await root.get('sessions').flush(agent.session)
    },
  }
}
