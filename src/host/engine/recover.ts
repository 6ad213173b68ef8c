// Ends an operation by what its steps really did. Success, failure and a crash all come here, so they cannot differ.
import { everQueued, hasMessage, skim, typedMessages } from '../../core/log/log.ts'
import { findSending } from '../../core/log/queue.ts'
import type { Handback } from '../../core/replies.ts'
import { place, type UnplacedVersion } from '../../core/versions/place.ts'
import type { Host } from '../dsh/port.ts'
import { archivesOriginal, change, type Plugin } from '../plugin.ts'
import { report } from '../report.ts'
import type { BranchStep, OpenOperation } from '../store/journal.ts'
import { carryOver, moveHead, sharedRows } from './head.ts'

/** A branch that has accepted its message becomes a version, and any other is hidden. Discarded queues come back. */
export async function conclude(plugin: Plugin, operation: OpenOperation): Promise<void> {
  const { host, store } = plugin
  const steps = store.journal.stepsOf(operation)
  if (steps.length === 0) return

  const branch = steps.find(step => step.kind === 'branch')
  const earlier = branch && (await acceptedAfter(host, branch))
  const restore = steps.find(step => step.kind === 'files')
  // Tried only once, since files must not change much later, unasked. The user can still undo the restore.
  if (restore && !earlier) await plugin.files.revert(restore.restoreId).catch(report)
  if (branch && !earlier) await undoBranch(host, branch.version)
  const lost = await notRun(host, steps.find(step => step.kind === 'stop')?.queue ?? [])
  function end(): void {
    for (const message of lost) store.handbacks.add(operation.conversation, message)
    store.journal.end(operation)
  }

  // Another DSH on this home may have recovered it meanwhile.
  if (store.journal.stepsOf(operation).length === 0) return
  if (!branch || !earlier) return change(plugin, operation.conversation, end)

  const { version, archive = archivesOriginal(plugin) } = branch
  const before = sharedRows(plugin, version.source)
  moveHead(plugin, operation.conversation, version.session, archive, () => {
    store.conversations.add(place(store.conversations.versionsIn(operation.conversation), version, earlier))
    if (!host.archivedIds().includes(version.source)) store.setMark(version.source, archive ? 'left' : 'kept')
    end()
  })
  await carryOver(plugin, { pin: [version.source], name: before }, version.session)
}

/** If the branch has accepted its message: the ids of the typed messages before that. */
async function acceptedAfter(
  host: Host,
  { version, needsTranscript, isWhole }: BranchStep,
): Promise<string[] | undefined> {
  const { session, sent = '', position } = version
  const events = (await host.readLog(session))?.events ?? []
  if (needsTranscript && !hasMessage(events, sent)) return undefined
  const sending = isWhole ? { earlier: typedMessages(events), messages: [] } : findSending(events, sent, position)
  return sending && [...sending.earlier, ...sending.messages].slice(0, position).map(({ id }) => id)
}

/** DSH cannot delete a session, so an unused branch is archived. */
async function undoBranch(host: Host, { session, source, position, message }: UnplacedVersion): Promise<void> {
  const branch = await host.readLog(session)
  if (!branch) return
  const original = (await host.readLog(source))?.events ?? []
  // A branch that had a row for a while may have been typed in. It is then the user's, like a fork.
  // A host that cuts too late also leaves messages past the position, but the source has those.
  const typedSince = [...typedMessages(branch.events).slice(position), ...(await host.queueOf(session))]
  const notTheUsers = new Set([message, ...typedMessages(original), ...everQueued(skim(original))].map(({ id }) => id))
  if (typedSince.some(({ id }) => !notTheUsers.has(id))) return
  if (!(await host.stop(session, () => {}))) throw new Error(`the branch ${session} did not stop`)
  await host.archive(session)
  await host.unload(session)
}

/** Those of the recorded messages that neither ran nor are still in an inbox. One too many is better than one lost. */
async function notRun(host: Host, queue: readonly Handback[]): Promise<Handback[]> {
  const lost: Handback[] = []
  for (const [session, messages] of Map.groupBy(queue, message => message.session)) {
    const waiting = new Set((await host.queueOf(session)).flatMap(({ id, taken }) => (taken ? [] : id)))
    const events = (await host.readLog(session))?.events ?? []
    lost.push(...messages.filter(({ id }) => !waiting.has(id) && !hasMessage(events, id)))
  }
  return lost
}
