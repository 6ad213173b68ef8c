// A prompt and its answer, kept up to date while the model is at it.
import { createEffect, createMemo, createResource, onCleanup, type Accessor } from 'solid-js'
import type { Failure } from '../../core/failure.ts'
import type { Exchange } from '../../core/replies.ts'
import { failureIn, valueIn } from './ask.ts'
import type { State } from './index.ts'

/** DSH streams only to the pages that have a session loaded. */
const REFRESH_MS = 500

export interface LiveExchange {
  value: Accessor<Exchange | undefined>
  problem: Accessor<Failure | undefined>
}

export function createLiveExchange(
  { page, ask }: Pick<State, 'page' | 'ask'>,
  request: { sessionId: string; messageId: string },
): LiveExchange {
  const isRunning = createMemo(() => page.isRunning(request.sessionId))
  const [answer, { refetch }] = createResource(
    () => [isRunning()],
    () => ask('exchange', request),
  )
  createEffect(() => {
    const result = answer()
    // Its message may not be in the log yet.
    if (!result || !(result.ok ? result.value.outcome === 'running' : isRunning())) return
    const timer = setTimeout(refetch, REFRESH_MS)
    onCleanup(() => clearTimeout(timer))
  })
  return {
    value: () => valueIn(answer()),
    problem: () => failureIn(answer()),
  }
}
