// Asks the host. Every request is safe to repeat, so one that gets no answer is sent again.
import { onCleanup } from 'solid-js'
import type { Method, ReplyOf, RequestOf } from '../../core/endpoints.ts'
import type { Failure, Result } from '../../core/failure.ts'
import { delay } from '../delay.ts'
import type { Page } from '../dsh/port.ts'

/** The endpoints are away for a moment during a config reload. */
const RETRY_DELAYS_MS = [200, 600, 1500]
const LATER_RETRY_DELAY_MS = 2000

/** Whether to ask again, after this many requests have had no answer. */
export type Patience = (misses: number) => boolean

export const briefly: Patience = misses => misses <= RETRY_DELAYS_MS.length

export type Ask = <Name extends Method>(
  method: Name,
  request: RequestOf<Name>,
  patience?: Patience,
) => Promise<Result<ReplyOf<Name>>>

export const valueIn = <Value>(result: Result<Value> | undefined): Value | undefined =>
  result?.ok ? result.value : undefined
export const failureIn = (result: Result<unknown> | undefined): Failure | undefined => (result?.ok ? undefined : result)

export function createAsk(page: Page): Ask {
  let hasEnded = false
  onCleanup(() => (hasEnded = true))

  return async (method, request, patience = briefly) => {
    for (let misses = 1; ; misses++) {
      const result = await page.call(method, request)
      if (result.ok || result.code !== 'unreachable' || hasEnded || !patience(misses)) return result
      await delay(RETRY_DELAYS_MS[misses - 1] ?? LATER_RETRY_DELAY_MS)
    }
  }
}
