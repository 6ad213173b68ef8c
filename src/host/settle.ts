// Ends an edit that did not reach its last step: after a failure, or at start-up after a crash.
import { hasMessage } from '../core/log.ts'
import type { Host } from './dsh/port.ts'
import type { Plugin } from './plugin.ts'
import { report } from './refusal.ts'
import type { EditRecord, QueuedMessage } from './schemas.ts'

/** The edit is a version if its message reached the branch's log. */
export async function settle(plugin: Plugin, pending: EditRecord): Promise<void> {
  const branch = await plugin.host.readLog(pending.session)
  if (branch && hasMessage(branch.events, pending.message.id)) plugin.store.conclude({ ...pending, state: 'done' })
  else await abandon(plugin, pending)
}

/** Hides the branch, and keeps only the queued messages that the edit really discarded. Never rejects. */
export async function abandon({ host, store }: Plugin, pending: EditRecord): Promise<void> {
  try {
    if (await host.readLog(pending.session)) {
      if (!(await host.stop(pending.session, () => {}))) throw new Error(`the branch ${pending.session} did not stop`)
      await host.archive(pending.session)
    }
    const discarded = await Promise.all(pending.queue.map(queued => wasDiscarded(host, queued)))
    store.conclude({ ...pending, state: 'failed', queue: pending.queue.filter((_, index) => discarded[index]) })
  } catch (error) {
    // The record stays pending, so this is tried again.
    report(error)
  }
}

async function wasDiscarded(host: Host, { id, session }: QueuedMessage): Promise<boolean> {
  const log = await host.readLog(session)
  if (!log) return true
  // Only a loaded session has an inbox to look in.
  await host.composerSettings(session)
  return !hasMessage(log.events, id) && !host.queueOf(session).some(message => message.id === id)
}
