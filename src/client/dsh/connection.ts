// Requests to the host half, and what it tells every tab, over DSH's own connection.
import { onCleanup } from 'solid-js'
import { failure, reasonOf, type Failure } from '../../core/failure.ts'
import type { Line } from './line.ts'
import type { Page } from './port.ts'
import type { Context } from './services.ts'

/** DSH forwards only events of its own. It ignores this one for an id that it does not know. */
const CHANGE_EVENT = 'cordis/inspect-query-resolved'

/** The endpoints are not there yet, or DSH is not. */
const AWAY = ['404', '405', '502', '503', '504']

function failureOf(error: unknown): Failure {
  const status = /HTTP (\d{3})/.exec(reasonOf(error))?.[1]
  if (!status || AWAY.includes(status)) return failure('unreachable')
  return status === '413' ? failure('request-too-large') : failure('http-error', status)
}

export function createConnection(ctx: Context, line: () => Line): Pick<Page, 'call' | 'onHostChange' | 'onReconnect'> {
  return {
    call: (method, request) =>
      line()
        .call(method, request)
        .then(result => (result.ok ? (result.value as never) : failure('failed', result.error.message)), failureOf),

    onHostChange(listener) {
      ctx.inject(['remote'], scope =>
        scope.effect(() =>
          scope
            .get('remote')
            .$on(
              CHANGE_EVENT,
              ({ requestId, conversation }) => requestId === 'chat-edit' && listener({ conversation }),
            ),
        ),
      )
    },

    onReconnect: listener => void onCleanup(ctx.on('connection/reset', listener)),
  }
}
