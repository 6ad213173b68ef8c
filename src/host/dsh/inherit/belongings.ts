// The part of the port that deals with what DSH keeps for a session beside its log.
import { randomUUID } from 'node:crypto'
import type { Message } from '../../../core/log/log.ts'
import { NOTE_AUTHOR, NOTE_SUMMARY } from '../../../core/note.ts'
import { inboxOf } from '../activity.ts'
import { serviceOf, type Line } from '../line.ts'
import { childrenOf } from '../parents.ts'
import type { Belongings, Holding, Host } from '../port.ts'
import type { Agent, Context } from '../services.ts'
import { setGoalGoing } from './goals.ts'
import { canHandOverJobs, handOverJob, isRunning, jobsOf } from './jobs.ts'
import { restoreReads, watchReads } from './reads.ts'
import { chargeOf, handOverSubagent, shareSubagents } from './subagents.ts'

function requeue({ inbox }: Agent, messages: readonly Message[]): void {
  for (const message of messages.toReversed()) if (message.source.kind === 'user') inbox.prepend('next-turn', message)
}

export function belongings(ctx: Context, root: Context, line: () => Line, workOf: Host['workOf']): Belongings {
  const loaded = (sessionId: string): Agent | undefined => root.get('agents').get(sessionId)
  const hasTerminal = (agent: Agent): boolean => (serviceOf(root, agent, 'terminals')?.list(agent).length ?? 0) > 0
  watchReads(ctx)

  function expectLoaded(sessionId: string): Agent {
    const agent = loaded(sessionId)
    if (!agent) throw new Error(`the session ${sessionId} is not loaded`)
    return agent
  }

  function holdingsOf(agent: Agent): Holding[] {
    const jobs = jobsOf(root, line(), agent).map((job): Holding => {
      return {
        id: job.id,
        kind: 'job',
        since: job.startedAt,
        isRunning: isRunning(job),
        canMove: canHandOverJobs(root),
      }
    })
    const subagents = root
      .get('agents')
      .list()
      .flatMap((child): Holding | [] => {
        const { session, since } = chargeOf(child)
        if (session !== agent.id) return []
        return { id: child.id, kind: 'subagent', since, isRunning: true, canMove: line().sharesSubagents() }
      })
    return [...jobs, ...subagents]
  }

  /**
   * Unloading ends a session's terminals and jobs, empties its inbox, and cuts its sub-agents off. It also forgets a
   * change of plan mode that waits for the next step, though the Plan chip goes on showing it.
   */
  const isInUse = (agent: Agent): boolean =>
    [workOf(agent.id), inboxOf(agent), childrenOf(root, agent)].some(some => some.length > 0) ||
    holdingsOf(agent).some(holding => holding.isRunning) ||
    hasTerminal(agent) ||
    serviceOf(root, agent, 'planMode')?.get(agent).pending !== undefined

  function notice(text: string, summary: string): Message {
    const source = { ...line().authoredBy(NOTE_AUTHOR), form: 'notice', summary }
    return { id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source }
  }

  return {
    notice,
    holdingsOf(sessionId) {
      const agent = loaded(sessionId)
      return agent ? holdingsOf(agent) : []
    },
    handOver: ({ id, kind }, to) => (kind === 'job' ? handOverJob : handOverSubagent)(root, id, expectLoaded(to)),
    sharesSubagents: () => line().sharesSubagents(),
    hasTerminal(sessionId) {
      const agent = loaded(sessionId)
      return agent !== undefined && hasTerminal(agent)
    },
    hasSchedule: sessionId => line().hasSchedule(sessionId),
    setGoalGoing: (sessionId, goesOn) => setGoalGoing(root, expectLoaded(sessionId), goesOn),
    restoreReads: ({ id, events }) => restoreReads(root, expectLoaded(id), events),
    copyRatings: (from, to) => line().copyRatings(from, to),

    loadedIds: () => (root.get('agents')?.list() ?? []).map(agent => agent.id),
    load: sessionId => line().models(sessionId),
    async unload(sessionId) {
      const agent = loaded(sessionId)
      if (agent && !isInUse(agent)) await line().unload?.(sessionId)
    },

    // The note never enters the inbox, so a later edit of that prompt does not put it back.
    onTurn(listener) {
      ctx.on('agent/pre-step', async ({ agent, step, signal, messages: taken }, next) => {
        const decision = await next()
        const { messages } = decision
        if (step !== 1 || !messages?.length || signal.aborted) return decision
        const note = await listener(agent.id, [...messages, ...inboxOf(agent)])
        // DSH drops what a stopped turn has taken and not yet written down. Waiting for us must not cost a prompt.
        if (signal.aborted) requeue(agent, taken)
        if (note === undefined) return decision
        const prompt = messages.findLastIndex(({ source }) => source.kind === 'user')
        return { ...decision, messages: messages.toSpliced(Math.max(prompt, 0), 0, notice(note, NOTE_SUMMARY)) }
      })
    },
    shareSubagentsAmong: relativesOf => shareSubagents(ctx, root, line, relativesOf),
  }
}
