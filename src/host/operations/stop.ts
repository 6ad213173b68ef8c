// Stops what a conversation's versions are doing, and loses none of their queued messages.
import type { Message } from '../../core/log/log.ts'
import type { Handback } from '../../core/replies.ts'
import { workNotInherited, type Inheritance } from '../inherit/inheritance.ts'
import { workingVersions, type Plugin } from '../plugin.ts'
import { refuse } from '../refusal.ts'
import type { Step } from '../store/journal.ts'

/** `shown` are the ids of the work that the user was told would stop. A caller with no user to tell gives none. */
export function refuseUnseenWork(plugin: Plugin, inheritance: Inheritance, shown: readonly string[] | undefined): void {
  if (shown && workNotInherited(plugin, inheritance).some(({ id }) => !shown.includes(id))) refuse('plan-changed')
}

export async function stopWork(
  plugin: Plugin,
  inheritance: Inheritance,
  shown: readonly string[] | undefined,
  record: (step: Step) => void,
): Promise<void> {
  const { host } = plugin
  refuseUnseenWork(plugin, inheritance, shown)
  const working = workingVersions(plugin, inheritance.source.id)
  const spare = inheritance.holdings.map(({ id }) => id)

  const queue = new Map<string, Handback>()
  function save(session: string, messages: Message[]): void {
    const unsaved = messages.flatMap(({ id, content }) => (queue.has(id) ? [] : { id, session, content }))
    if (unsaved.length > 0) record({ kind: 'stop', queue: [...queue.values(), ...unsaved] })
    for (const message of unsaved) queue.set(message.id, message)
  }

  for (const session of working) save(session, await host.queueOf(session))
  // A message can still arrive while its session is being stopped.
  const stops = working.map(session => host.stop(session, queued => save(session, queued), spare))
  // One that fails must not leave the others recording into an operation that has ended.
  await Promise.allSettled(stops)
  const stopped = await Promise.all(stops)
  if (stopped.includes(false)) refuse('stop-timeout')
}
