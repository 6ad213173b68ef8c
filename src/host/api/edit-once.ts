// A request can come twice, when its answer was lost. It edits once.
import type { RequestOf } from '../../core/endpoints.ts'
import type { Engine } from '../engine/engine.ts'
import { edit, type Edited } from '../operations/edit.ts'
import { switchTo } from '../operations/switch.ts'
import type { Plugin } from '../plugin.ts'
import { refuse } from '../refusal.ts'

/** An edit that succeeded is on record for good. This many of the latest answers, refusals too, are also in memory. */
const REMEMBERED_ANSWERS = 256

export function editOnce(plugin: Plugin, engine: Engine): (request: RequestOf<'edit'>) => Promise<Edited> {
  const { conversations, journal } = plugin.store
  const answers = new Map<string, Promise<Edited>>()

  function onRecord(requestId: string): Edited | undefined {
    const version = conversations.versionOfRequest(requestId)
    return version && { reply: { sessionId: version.session, messageId: version.message.id } }
  }

  const isUnfinished = (requestId: string): boolean =>
    journal
      .open()
      .flatMap(operation => journal.stepsOf(operation))
      .some(step => step.kind === 'branch' && step.version.requestId === requestId)

  async function answer(request: RequestOf<'edit'>): Promise<Edited> {
    const { plan, commit } = edit(plugin, request)
    const { requestId } = request
    const planUnlessTried: typeof plan = () =>
      onRecord(requestId) || isUnfinished(requestId)
        ? refuse('failed', 'an earlier try of this edit has not ended')
        : plan()
    // Whatever went wrong, the edit is done if there is a version of it: an earlier try's, or one that failed late.
    return engine
      .run(request.sessionId, { plan: planUnlessTried, commit })
      .catch(error => onRecord(requestId) ?? Promise.reject(error))
  }

  return async request => {
    const first = answers.get(request.requestId)
    const isRepeat = first !== undefined || onRecord(request.requestId) !== undefined
    const latest = first ?? answer(request)
    answers.set(request.requestId, latest)
    for (const oldest of answers.keys()) {
      if (answers.size <= REMEMBERED_ANSWERS) break
      answers.delete(oldest)
    }

    const edited = await latest
    const { sessionId } = edited.reply
    // The head may have moved on since the first answer, and the asker is about to open this version.
    if (isRepeat && conversations.state(conversations.of(sessionId)).head !== sessionId)
      await engine.run(sessionId, switchTo(plugin, engine.rows, { sessionId, from: request.sessionId }))
    return edited
  }
}
