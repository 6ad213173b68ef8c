// Whether a session works, and stopping it. DSH's own `stopActivity` is never used: it deletes schedules and does not wait.
import { once } from 'node:events'
import { setTimeout as delay } from 'node:timers/promises'
import type { Message } from '../../core/log/log.ts'
import { loggedQueue, type Waiting } from '../../core/log/queue.ts'
import type { Work } from '../../core/replies.ts'
import { externalRuns, type ExternalRun } from './external-runs.ts'
import { goingGoalOf, setGoalGoing } from './inherit/goals.ts'
import { isRunning, jobsOf } from './inherit/jobs.ts'
import { returnToParent } from './inherit/subagents.ts'
import type { Line } from './line.ts'
import { childrenOf, parentOf } from './parents.ts'
import type { Host } from './port.ts'
import type { Agent, Context, Job } from './services.ts'
import { underWay } from './under-way.ts'

const STOP_TIMEOUT_MS = 10_000
// Node's fetch adds a `stack` to the reason that aborts it, and DSH 0.1 then cannot log the end of the turn.
const BY_USER = Object.freeze({ kind: 'user' })
const BY_PARENT = Object.freeze({ kind: 'parent' })

export const inboxOf = (agent: Agent): Message[] => [...agent.inbox.nextStep, ...agent.inbox.nextTurn]

const typedIn = (agent: Agent): Message[] => inboxOf(agent).filter(message => message.source.kind === 'user')

export function activity(root: Context, line: () => Line): Pick<Host, 'workOf' | 'queueOf' | 'stop'> {
  const loaded = (sessionId: string): Agent | undefined => root.get('agents').get(sessionId)

  const runningJobsOf = (agent: Agent): Job[] => jobsOf(root, line(), agent).filter(isRunning)
  const underWayIn = underWay(root)
  const external = externalRuns(root)
  const externalOf = (agent: Agent): [string, ExternalRun][] => [...external].filter(([, run]) => run.row === agent.id)

  function workOf(agent: Agent): Work[] {
    const goal = goingGoalOf(root, agent)
    const hasTurn = agent.status === 'running' || typedIn(agent).length > 0 || goal !== undefined
    const children = childrenOf(root, agent).filter(child => workOf(child).length > 0)
    const { commands, foregroundJobs } = underWayIn(agent)
    // A foreground job is part of its turn. Listed apart, each new one would be work that the user was not shown.
    const jobs = runningJobsOf(agent).filter(job => !foregroundJobs.has(job.id))
    const work = (kind: Work['kind'], id: string, name: string = ''): Work => ({ id, kind, name })
    return [
      ...(hasTurn ? [work('turn', `turn ${agent.id}`)] : []),
      ...(goal ? [work('goal', `goal ${agent.id}`, goal.objective)] : []),
      ...jobs.map(job => work('job', job.id, job.label)),
      ...children.map(child => work('subagent', child.id)),
      ...externalOf(agent).map(([id]) => work('subagent', id)),
      ...[...commands].map(([id, name]) => (name === 'compact' ? work('compaction', id) : work('command', id, name))),
    ]
  }

  async function killJob(agent: Agent, jobId: string): Promise<void> {
    const [jobs, owner] = [root.get('jobs'), line().jobOwner(agent)]
    // A job that ends while nobody waits for it wakes its owner.
    await Promise.all([
      jobs?.wait(jobId, STOP_TIMEOUT_MS, owner),
      jobs?.kill(jobId, owner, 'The conversation was edited.'),
    ])
  }

  /** Draining all descendants instead would bar new sub-agents for good. */
  async function awaitLastReports(agent: Agent, children: Agent[]): Promise<void> {
    const subagents = root.get('subagents')
    const release = subagents?.drainContinuableChildren ?? subagents?.drainChildren
    const ids = children.map(child => child.id)
    if (release) await release.call(subagents, agent, ids)
    // From 0.2.2 DSH releases them itself. This call throws for a sub-agent that it has released.
    else if (!parentOf(agent)) await subagents?.waitForTreeWork?.(agent)
  }

  async function stopJobsAndChildren(agent: Agent, spare: readonly string[] = []): Promise<void> {
    const stops = ({ id }: { id: string }): boolean => !spare.includes(id)
    // First, since the wait for the other sub-agents includes these.
    for (const [id, { parent }] of externalOf(agent)) {
      root.get('subagents')?.interrupt(id, { kind: 'user', parentSessionId: parent })
    }
    const [jobs, children] = [runningJobsOf(agent).filter(stops), childrenOf(root, agent).filter(stops)]
    children.forEach(returnToParent)
    children.forEach(child => child.cancel(BY_PARENT))
    await Promise.all([
      ...jobs.map(job => killJob(agent, job.id)),
      ...children.map(child => stopJobsAndChildren(child)),
    ])
    if (children.length > 0) await awaitLastReports(agent, children)
    await agent.whenIdle()
  }

  async function readQueue(sessionId: string): Promise<Waiting[]> {
    const log = await line().read(sessionId)
    return log ? loggedQueue(log.events.slice(log.header.seedLength)) : []
  }

  return {
    workOf(sessionId) {
      const agent = loaded(sessionId)
      return agent ? workOf(agent) : []
    },

    async queueOf(sessionId) {
      const { recoverInbox } = line()
      const queue = await readQueue(sessionId)
      if (!recoverInbox || loaded(sessionId) || !queue.some(({ taken }) => taken)) return queue
      // A message that DSH puts back must not be handed back too. If it cannot load the session, it puts none back.
      await recoverInbox(sessionId).catch(() => {})
      return readQueue(sessionId)
    },

    async stop(sessionId, onDiscard, spare = []) {
      const agent = loaded(sessionId)
      if (!agent) return true
      // Once a queue could not be saved, nothing more is cancelled.
      const failure = new AbortController()
      const cancel = (): void => {
        failure.signal.throwIfAborted()
        onDiscard(typedIn(agent))
        // A cancel alone misses a goal that is between two rounds.
        if (goingGoalOf(root, agent)) setGoalGoing(root, agent, false)
        agent.cancel(BY_USER)
      }
      async function cancelWokenTurn(woken: Agent): Promise<void> {
        // If a typed message woke it, the turn takes that out of the inbox before the cancel comes.
        onDiscard(typedIn(woken))
        await Promise.resolve()
        cancel()
      }
      // A sub-agent's last report wakes its parent. That turn is ended before it reaches the model.
      const stopListening = root.on('agent/status', change => {
        if (change.agent.id === sessionId && change.status === 'running')
          cancelWokenTurn(change.agent).catch(error => failure.abort(error))
      })
      const timeout = AbortSignal.timeout(STOP_TIMEOUT_MS)
      const givenUp = once(AbortSignal.any([timeout, failure.signal]), 'abort')
      try {
        while (!timeout.aborted) {
          cancel()
          await Promise.race([stopJobsAndChildren(agent, spare), givenUp])
          failure.signal.throwIfAborted()
          if (workOf(agent).every(({ id, kind }) => kind === 'command' || spare.includes(id))) return true
          await delay(20)
        }
        return false
      } finally {
        stopListening()
      }
    },
  }
}
