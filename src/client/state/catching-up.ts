// Asks the host again while it is still reading the logs of older versions.
import { createEffect, createResource, on, type Accessor } from 'solid-js'
import type { Failure, Result } from '../../core/failure.ts'
import type { CatchingUp } from '../../core/replies.ts'
import { failureIn } from './ask.ts'

export interface Answered<Question, Value> {
  /** The last that has come, with what it was asked for. Undefined while there is no question. */
  latest: Accessor<{ question: Question; value: Value } | undefined>
  problem: Accessor<Failure | undefined>
  unread: Accessor<number>
}

export function createCatchingUp<Question, Value extends CatchingUp>(
  question: Accessor<Question | undefined>,
  ask: (question: Question) => Promise<Result<Value>>,
): Answered<Question, Value> {
  const [answer, { refetch }] = createResource(
    () => ({ asked: question() }),
    async ({ asked }) => (asked === undefined ? undefined : { asked, result: await ask(asked) }),
  )
  const latest: Answered<Question, Value>['latest'] = (now = answer()) =>
    now?.result.ok ? { question: now.asked, value: now.result.value } : undefined
  const unread = (): number => latest()?.value.unread ?? 0
  createEffect(on(answer, () => unread() > 0 && void refetch()))
  return { latest, unread, problem: () => failureIn(answer()?.result) }
}
