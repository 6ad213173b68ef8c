import { failure, type Result } from '../core/failure.ts'
import type { Method, ReplyOf, RequestOf } from '../core/protocol.ts'
import type { Dsh } from './dsh/port.ts'

/** The endpoints are away for a moment during a config reload. Every request is safe to repeat. */
const RETRY_DELAYS_MS = [200, 600, 1500]

export type Ask = <Name extends Method>(method: Name, request: RequestOf<Name>) => Promise<Result<ReplyOf<Name>>>

export function createAsk(dsh: Dsh): Ask {
  return async (method, request) => {
    for (let attempt = 0; ; attempt++) {
      try {
        return await dsh.call(method, request)
      } catch {
        const delay = RETRY_DELAYS_MS[attempt]
        if (delay === undefined) return failure('unreachable')
        await new Promise(resolve => setTimeout(resolve, delay))
      }
    }
  }
}

/** `crypto.randomUUID` is missing on a page that is served over plain HTTP. */
export const newId = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-')
