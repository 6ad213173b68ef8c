// Sub-agents that run outside DSH's process. From DSH 0.2.1 they are neither agents nor jobs, and no call lists them.
import { childListedBy } from '../../core/log/log.ts'
import { rowOf } from './parents.ts'
import type { Context } from './services.ts'

export interface ExternalRun {
  parent: string
  /** Found at the start, since a parent that is a sub-agent may end first. */
  row: string
}

/** By id. It is watched once, from the root, since a run can outlast a config reload. */
let runs: ReadonlyMap<string, ExternalRun> | undefined

export const externalRuns = (root: Context): ReadonlyMap<string, ExternalRun> => (runs ??= watch(root))

function watch(root: Context): Map<string, ExternalRun> {
  const running = new Map<string, ExternalRun>()
  root.on('subagent/start', ({ id, local, parentSessionId }) => {
    if (local) return
    function add(parent: string): void {
      const agent = root.get('agents').get(parent)
      running.set(id, { parent, row: agent ? rowOf(root, agent) : parent })
    }
    const stopLooking = parentSessionId ? undefined : findParent(root, id, add)
    if (parentSessionId) add(parentSessionId)
    const stopWaiting = root.on('subagent/end', ended => {
      if (ended.id !== id) return
      running.delete(id)
      stopLooking?.()
      stopWaiting()
    })
  })
  return running
}

/** 0.2.1 names the parent only by an entry in that parent's log. This hears every event, so it stops once it knows. */
function findParent(root: Context, id: string, onFound: (parent: string) => void): () => void {
  const stop = root.on('session/event', (session, event) => {
    if (childListedBy(event) !== id) return
    stop()
    onFound(session.id)
  })
  return stop
}
