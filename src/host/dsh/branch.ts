import { hasMessage } from '../../core/log/log.ts'
import { within } from '../within.ts'
import { inboxOf } from './activity.ts'
import { generateTitle } from './inherit/title.ts'
import type { Line } from './line.ts'
import type { Branch, BranchPlan } from './port.ts'
import type { Context } from './services.ts'

/** A tab that opened the branch sooner would show it without the message, and its requests would slow the first step. */
const FIRST_STEP_MS = 500

export async function createBranch(root: Context, line: Line, plan: BranchPlan): Promise<Branch> {
  const agent = await line.fork(plan)
  // Unlike a follow-up, an injected message gets no turn of its own.
  for (const message of plan.cut.putBack) agent.inject(message)

  return {
    id: agent.id,

    inspect: async () => ({ log: (await line.read(agent.id))?.events ?? [], inbox: inboxOf(agent) }),

    async send(messages) {
      const message = messages.at(-1)
      const flush = (): Promise<unknown> => root.get('sessions').flush(agent.session)
      if (!message) return { begun: Promise.resolve(await flush()) }
      for (const earlier of messages.slice(0, -1)) agent.inject(earlier)
      agent.followup(message)
      generateTitle(root, line, agent)
      const logged = Promise.withResolvers<void>()
      const stopListening = root.on('session/event', (session, event) => {
        if (session.id === agent.id && hasMessage([event], message.id)) logged.resolve()
      })
      const begun = Promise.race([logged.promise, agent.whenIdle()]).then(stopListening, stopListening)
      await Promise.all([flush(), within(FIRST_STEP_MS, begun)])
      return { begun }
    },
  }
}
