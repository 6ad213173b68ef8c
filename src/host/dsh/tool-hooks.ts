// The tool port, for both DSH lines. A throw in one of these listeners would fail the tool or the turn.
import { effectOf } from '../../core/files/tools.ts'
import { continuesTurn } from '../../core/log/rewrite/marks.ts'
import { externalRuns } from './external-runs.ts'
import { isHostDisk } from './host-disk.ts'
import { isRunning } from './inherit/jobs.ts'
import { serviceOf, type Line } from './line.ts'
import { parentOf, rowOf } from './parents.ts'
import type { Agent, Context, Events, Session } from './services.ts'
import type { Activity, ToolHooks, ToolListener, ToolWatcher } from './tool-port.ts'

interface Execution {
  callId: string
  name: string
  agent?: Agent
  signal: AbortSignal
}

type Intent = (target: object, actor: Execution | undefined, next: () => unknown) => Promise<unknown>

interface ToolEvents {
  'tools/execute'(execution: Execution, next: () => Promise<{ isError?: boolean }>): Promise<unknown>
  'fs/write-intent': Intent
  'fs/edit-intent': Intent
  /** From DSH 0.2. */
  'fs/delete-intent': Intent
}

/** From DSH 0.2, where a session can move to another folder. */
interface ToolServices {
  workingDirectory: { get(session: Session): string | null | undefined } | undefined
}

/** DSH's read-before-write policy answers an intent without asking later listeners, and its timeouts must not count our wait. */
const OUTERMOST = { prepend: true }

export function toolHooks(scope: Context, root: Context, line: () => Line, dataFolder: () => string): ToolHooks {
  const ctx = scope as Context<object, ToolEvents>
  const localities = new WeakMap<Agent, Promise<boolean>>()
  const watchers = new WeakMap<Execution, ToolWatcher>()

  const folderOf = ({ session }: Agent): string | undefined =>
    (root as Context<ToolServices>).get('workingDirectory')?.get(session) ?? session.header.cwd

  function activityOf(agent: Agent, id: string): Activity {
    const folder = folderOf(agent)
    const isLocal =
      localities.get(agent) ??
      isHostDisk(serviceOf(root, agent, 'fs'), folder ?? dataFolder(), dataFolder()).catch(() => false)
    localities.set(agent, isLocal)
    return { sessionId: rowOf(root, agent), id, folder, isLocal }
  }

  const backgroundOf = (agent: Agent): string[] => [
    ...(root.get('jobs')?.list(line().jobOwner(agent)) ?? []).filter(isRunning).map(job => `job ${job.id}`),
    ...(serviceOf(root, agent, 'terminals')?.list(agent) ?? [])
      .filter(terminal => terminal.status.kind === 'running')
      .map(terminal => `terminal ${terminal.sessionId}`),
    ...[...externalRuns(root).keys()].map(id => `run ${id}`),
  ]

  /** Any agent may hold it by then, since a job follows its conversation to a new version. */
  const anyRuns = (ids: readonly string[]): boolean =>
    root
      .get('agents')
      .list()
      .some(agent => backgroundOf(agent).some(id => ids.includes(id)))

  function listen(listener: ToolListener): () => void {
    function guarded<Value>(agent: Agent, work: () => Value): Value | undefined {
      try {
        return work()
      } catch (error) {
        return void listener.onFailure(parentOf(agent) ?? agent.id, error)
      }
    }

    const onStep: Events['agent/pre-step'] = ({ agent, messages }, next) => {
      guarded(agent, () => {
        if (parentOf(agent)) return
        for (const { id, source } of messages)
          if (source.kind === 'user' || continuesTurn(source)) listener.onMessage(activityOf(agent, id))
      })
      return next()
    }

    const onExecute: ToolEvents['tools/execute'] = async (execution, next) => {
      const { agent, callId, name, signal } = execution
      const effect = effectOf(name)
      const watcher =
        agent && (await guarded(agent, () => listener.onCall({ ...activityOf(agent, callId), effect, signal })))
      if (!agent || !watcher) return next()
      watchers.set(execution, watcher)
      const background = (): string[] => (effect === 'command' && guarded(agent, () => backgroundOf(agent))) || []
      // What is typed into an open terminal can go on after the call.
      const earlier = background().filter(id => !(name === 'terminal_send' && id.startsWith('terminal ')))
      let failed = true
      try {
        const result = await next()
        failed = result.isError === true
        return result
      } finally {
        const started = background().filter(id => !earlier.includes(id))
        watcher.end(failed, started.length > 0 ? () => guarded(agent, () => anyRuns(started)) ?? false : undefined)
      }
    }

    const onIntent: Intent = async (target, actor, next) => {
      const answer = await next()
      const [agent, watcher] = [actor?.agent, actor && watchers.get(actor)]
      const path = agent && watcher && guarded(agent, () => serviceOf(root, agent, 'fs')?.processPath(target))
      if (path) await watcher?.beforeWrite(path)
      return answer
    }

    const stops = [
      ctx.on('agent/pre-step', onStep, OUTERMOST),
      ctx.on('tools/execute', onExecute, OUTERMOST),
      ctx.on('fs/write-intent', onIntent, OUTERMOST),
      ctx.on('fs/edit-intent', onIntent, OUTERMOST),
      ctx.on('fs/delete-intent', onIntent, OUTERMOST),
    ]
    return () => stops.forEach(stop => stop())
  }

  return {
    listen,
    runningTurns: () =>
      root
        .get('agents')
        .list()
        .flatMap(agent => {
          const folder = agent.status === 'running' && folderOf(agent)
          return folder ? [{ sessionId: rowOf(root, agent), folder }] : []
        }),
  }
}
