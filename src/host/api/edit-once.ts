// A request can come twice, when its answer was lost. It makes one version.
import { messageIdOf } from '../../core/versions/version.ts'
import type { Engine, Operation } from '../engine/engine.ts'
import type { Made, VersionPlan, VersionRequest } from '../operations/make-version.ts'
import { switchTo } from '../operations/switch.ts'
import type { Plugin } from '../plugin.ts'
import { refuse } from '../refusal.ts'

/** An edit that succeeded is on record for good. This many of the latest answers, refusals too, are also in memory. */
const REMEMBERED_ANSWERS = 256

export type Once = (request: VersionRequest, operation: Operation<VersionPlan, Made>) => Promise<Made>

export function editOnce(plugin: Plugin, engine: Engine): Once {
  const { conversations, journal } = plugin.store
  const answers = new Map<string, Promise<Made>>()

  function onRecord(requestId: string): Made | undefined {
    const version = conversations.versionOfRequest(requestId)
    return version && { reply: { sessionId: version.session, messageId: messageIdOf(version.message.id) } }
  }

  const isUnfinished = (requestId: string): boolean =>
    journal
      .open()
      .flatMap(operation => journal.stepsOf(operation))
      .some(step => step.kind === 'branch' && step.version.requestId === requestId)

  const answer: Once = async (request, { plan, commit }) => {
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

  return async (request, operation) => {
    const first = answers.get(request.requestId)
    const isRepeat = first !== undefined || onRecord(request.requestId) !== undefined
    const latest = first ?? answer(request, operation)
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
