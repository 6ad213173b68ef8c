// Archiving, and noticing when an archived session starts to work.
import { setImmediate as nextTask } from 'node:timers/promises'
import { rowOf } from './parents.ts'
import type { Host } from './port.ts'
import type { Context, Events } from './services.ts'

export function archiving(
  ctx: Context,
  root: Context,
  unarchive: Host['unarchive'],
): Pick<Host, 'archive' | 'unarchive' | 'onWake'> {
  /** By session: the archiving or unarchiving that is under way. */
  const changes = new Map<string, Promise<unknown>>()

  function track(sessionId: string, change: Promise<void>): Promise<void> {
    // It lasts a task longer, since the caller undoes an archiving if the session woke meanwhile.
    const ended: Promise<unknown> = Promise.allSettled([change])
      .then(() => nextTask())
      .then(() => changes.get(sessionId) === ended && changes.delete(sessionId))
    changes.set(sessionId, ended)
    return change
  }

  return {
    archive: sessionId => track(sessionId, root.get('workspaceRegistry').archiveSession(sessionId)),
    unarchive: sessionId => track(sessionId, unarchive(sessionId)),

    onWake(listener) {
      ctx.on('agent/status', ({ agent, status }) => {
        if (status === 'running') listener(rowOf(root, agent))
      })
      // DSH 0.2 drops the message of a step that finds its session archived, so the step waits for the row to return.
      const holdStep: Events['agent/pre-step'] = async ({ agent }, next) => {
        const sessionId = rowOf(root, agent)
        while (changes.has(sessionId)) await changes.get(sessionId)
        return next()
      }
      ctx.on('agent/pre-step', holdStep, { prepend: true })
    },
  }
}
