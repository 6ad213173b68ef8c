// Ends an edit that did not reach its last step: after a failure, or at start-up after a crash.
import { hasMessage, isTyped } from '../core/log/log.ts'
import type { Host } from './dsh/port.ts'
import type { Plugin } from './plugin.ts'
import { report } from './refusal.ts'
import type { EditRecord, QueuedMessage } from './record.ts'

/** The edit is a version if its message reached the branch's log. */
export async function settle(plugin: Plugin, pending: EditRecord): Promise<void> {
  const { host, store } = plugin
  const branch = await host.readLog(pending.session)
  if (!branch || !hasMessage(branch.events, pending.message.id)) return abandon(plugin, pending)
  store.conclude({ ...pending, state: 'done', queue: await discarded(host, pending.queue) })
}

/** Hides the branch, and keeps the queue for handing back. Never rejects. */
export async function abandon({ host, store }: Plugin, pending: EditRecord): Promise<void> {
  try {
    const branch = await host.readLog(pending.session)
    const source = (await host.readLog(pending.source))?.events ?? []
    // A branch that had a row for a while may have been typed in. It is then the user's, like a fork.
    // A host that cuts too late also leaves messages past the position, but the source has those.
    const typedSince = branch?.events.filter(isTyped).slice(pending.position) ?? []
    if (branch && typedSince.every(({ data }) => data.id === pending.message.id || hasMessage(source, data.id))) {
      if (!(await host.stop(pending.session, () => {}))) throw new Error(`the branch ${pending.session} did not stop`)
      await host.archive(pending.session)
    }
    store.conclude({ ...pending, state: 'failed', queue: await discarded(host, pending.queue) })
  } catch (error) {
    // The record stays pending, so this is tried again.
    report(error)
  }
}

/** Those of the recorded messages that neither ran nor are still in an inbox. One too many is better than one lost. */
export async function discarded(host: Host, queue: readonly QueuedMessage[]): Promise<QueuedMessage[]> {
  const lost: QueuedMessage[] = []
  for (const [session, messages] of Map.groupBy(queue, message => message.session)) {
    const waiting = new Set((await host.queueOf(session)).flatMap(({ id, taken }) => (taken ? [] : id)))
    const events = (await host.readLog(session))?.events ?? []
    lost.push(...messages.filter(({ id }) => !waiting.has(id) && !hasMessage(events, id)))
  }
  return lost
}
