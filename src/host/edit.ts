// One edit, in the seven steps of docs/architecture.md. The caller holds the conversation's lock.
import { excerptOf } from '../core/log/content.ts'
import { findFlaw } from '../core/log/cut.ts'
import type { Edit } from '../core/lineage.ts'
import { modelAt, type Message } from '../core/log/log.ts'
import { preference, stopsWork, type EditRequest } from '../core/protocol.ts'
import { workingVersions, type Plugin } from './plugin.ts'
import { prepareEdit, type PreparedEdit } from './prepare.ts'
import { refuse } from './refusal.ts'
import type { EditRecord, QueuedMessage } from './record.ts'
import { abandon, discarded } from './settle.ts'

export async function edit(plugin: Plugin, request: EditRequest): Promise<EditRecord> {
  const { host, store } = plugin

  // 1 and 2: check and cut.
  const prepared = await prepareEdit(plugin, request)
  const { source, cut, model, plan, edited, status } = prepared
  const archive = request.archive ?? preference(status, 'archiveOriginal')

  let pending: EditRecord | undefined
  const queue = new Map<string, QueuedMessage>()
  const holdQueue = (session: string, messages: Message[]): void =>
    messages.forEach(({ id, content }) => queue.set(id, { id, session, content }))
  const facts = describe(prepared, request.requestId)
  const record = (session: string): EditRecord => ({
    format: 1,
    state: 'pending',
    session,
    ...facts,
    queue: [...queue.values()],
  })

  try {
    // 3: branch. It is on record from the moment that it has an id.
    const announce = (session: string): Promise<void> => store.write((pending = record(session)))
    const branch = await host.branch({ source, cut, model, plan, announce })

    // 4: verify, against the source as it is now, since its permissions may have changed meanwhile.
    const now = (await host.readLog(source.id)) ?? refuse('session-not-found')
    const flaw = findFlaw(now.events, cut, await branch.inspect())
    if (flaw) refuse('unverified', flaw)

    // 5: record the queues that step 6 discards.
    const toStop = stopsWork(status, archive) ? workingVersions(plugin, source.id) : []
    for (const session of toStop) holdQueue(session, await host.queueOf(session))
    if (queue.size > 0) await store.write(record(branch.id))

    // 6: stop. A message that was queued since step 5 is recorded too.
    const recorded = queue.size
    const stopped = await Promise.all(toStop.map(session => host.stop(session, queued => holdQueue(session, queued))))
    if (queue.size > recorded) await store.write(record(branch.id))
    if (stopped.includes(false)) refuse('stop-timeout')

    const done: EditRecord = { ...record(branch.id), state: 'done', queue: await discarded(host, [...queue.values()]) }

    // 7: send.
    await branch.send(edited)
    store.conclude(done)
    store.set('kept', source.id, !archive)
    return done
  } catch (error) {
    if (pending) await abandon(plugin, record(pending.session))
    throw error
  }
}

function describe({ source, cut, model, edited }: PreparedEdit, requestId: string): Omit<Edit, 'session'> {
  return {
    source: source.id,
    position: cut.position,
    replaced: {
      id: cut.message.id,
      excerpt: excerptOf(cut.message.content),
      model: modelAt(source.events, cut.seq),
      time: cut.time,
    },
    message: { id: edited.id, excerpt: excerptOf(edited.content), model: model.model, time: Date.now() },
    requestId,
  }
}
