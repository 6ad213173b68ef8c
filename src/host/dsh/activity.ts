// Whether a session works, and stopping it. DSH's own `stopActivity` is never used: it deletes schedules and does not wait.
import { setTimeout as delay } from 'node:timers/promises'
import type { Message } from '../../core/log/log.ts'
import { loggedQueue } from '../../core/log/queue.ts'
import type { Work } from '../../core/replies.ts'
import { externalRuns, type ExternalRun } from './external-runs.ts'
import type { Line } from './line.ts'
import { parentOf } from './parents.ts'
import type { Host } from './port.ts'
import type { Agent, Context, Job } from './services.ts'

const STOP_TIMEOUT_MS = 10_000
// Node's fetch adds a `stack` to the reason that aborts it, and DSH 0.1 then cannot log the end of the turn.
const BY_USER = Object.freeze({ kind: 'user' })
const BY_PARENT = Object.freeze({ kind: 'parent' })

export const inboxOf = (agent: Agent): Message[] => [...agent.inbox.nextStep, ...agent.inbox.nextTurn]

const typedIn = (agent: Agent): Message[] => inboxOf(agent).filter(message => message.source.kind === 'user')

export function activity(root: Context, line: () => Line): Pick<Host, 'workOf' | 'queueOf' | 'stop'> {
  const loaded = (sessionId: string): Agent | undefined => root.get('agents').get(sessionId)

  const childrenOf = (agent: Agent): Agent[] =>
    root
      .get('agents')
      .list()
      .filter(other => parentOf(other) === agent.id)

  // The list also holds jobs that no session owns.
  const jobsOf = (agent: Agent): Job[] =>
    (root.get('jobs')?.list(line().jobOwner(agent)) ?? []).filter(
      job => (job.ownerSession ?? job.owner) === agent.id && ['running', 'stopping'].includes(job.status),
    )

  const external = externalRuns(root)
  const externalOf = (agent: Agent): [string, ExternalRun][] => [...external].filter(([, run]) => run.row === agent.id)

  function workOf(agent: Agent): Work[] {
    const each = (kind: Work['kind'], ids: string[]): Work[] => ids.map(id => ({ id: `${kind} ${id}`, kind }))
    const children = childrenOf(agent).filter(child => workOf(child).length > 0)
    return [
      ...each('turn', agent.status === 'running' || typedIn(agent).length > 0 ? [agent.id] : []),
      ...each(
        'job',
        jobsOf(agent).map(job => job.id),
      ),
      ...each('subagent', [...children.map(child => child.id), ...externalOf(agent).map(([id]) => id)]),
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

  async function stopJobsAndChildren(agent: Agent): Promise<void> {
    // First, since the wait for the other sub-agents includes these.
    for (const [id, { parent }] of externalOf(agent)) {
      root.get('subagents')?.interrupt(id, { kind: 'user', parentSessionId: parent })
    }
    const children = childrenOf(agent)
    children.forEach(child => child.cancel(BY_PARENT))
    await Promise.all([...jobsOf(agent).map(job => killJob(agent, job.id)), ...children.map(stopJobsAndChildren)])
    if (children.length > 0) await awaitLastReports(agent, children)
    await agent.whenIdle()
  }

  return {
    workOf(sessionId) {
      const agent = loaded(sessionId)
      return agent ? workOf(agent) : []
    },

    async queueOf(sessionId) {
      const log = await line().read(sessionId)
      return log ? loggedQueue(log.events.slice(log.header.seedLength)) : []
    },

    async stop(sessionId, onDiscard) {
      const agent = loaded(sessionId)
      if (!agent) return true
      const cancel = (): void => {
        onDiscard(typedIn(agent))
        agent.cancel(BY_USER)
      }
      // A sub-agent's last report wakes its parent. That turn is ended before it reaches the model.
      const stopListening = root.on('agent/status', change => {
        if (change.agent.id !== sessionId || change.status !== 'running') return
        // If a typed message woke it, the turn takes that out of the inbox before the cancel comes.
        onDiscard(typedIn(agent))
        queueMicrotask(cancel)
      })
      const timeout = AbortSignal.timeout(STOP_TIMEOUT_MS)
      const timedOut = new Promise(resolve => timeout.addEventListener('abort', resolve))
      try {
        while (!timeout.aborted) {
          cancel()
          await Promise.race([stopJobsAndChildren(agent), timedOut])
          if (workOf(agent).length === 0) return true
          await delay(20)
        }
        return false
      } finally {
        stopListening()
      }
    },
  }
}
