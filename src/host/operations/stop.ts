// Stops what a conversation's versions are doing, and loses none of their queued messages.
import type { Message } from '../../core/log/log.ts'
import type { Handback } from '../../core/replies.ts'
import { workInConversation, workingVersions, type Plugin } from '../plugin.ts'
import { refuse } from '../refusal.ts'
import type { Step } from '../store/journal.ts'

/** `shown` are the ids of the work that the user was told would stop. A caller with no user to tell gives none. */
export function refuseUnseenWork(plugin: Plugin, sessionId: string, shown: readonly string[] | undefined): void {
  if (shown && workInConversation(plugin, sessionId).some(({ id }) => !shown.includes(id))) refuse('plan-changed')
}

export async function stopWork(
  plugin: Plugin,
  sessionId: string,
  shown: readonly string[] | undefined,
  record: (step: Step) => void,
): Promise<void> {
  const { host } = plugin
  refuseUnseenWork(plugin, sessionId, shown)
  const working = workingVersions(plugin, sessionId)

  const queue = new Map<string, Handback>()
  function save(session: string, messages: Message[]): void {
    const unsaved = messages.filter(({ id }) => !queue.has(id))
    for (const { id, content } of unsaved) queue.set(id, { id, session, content })
    if (unsaved.length > 0) record({ kind: 'stop', queue: [...queue.values()] })
  }

  for (const session of working) save(session, await host.queueOf(session))
  // A message can still arrive while its session is being stopped.
  const stopped = await Promise.all(working.map(session => host.stop(session, queued => save(session, queued))))
  if (stopped.includes(false)) refuse('stop-timeout')
}
