// The plugin's endpoints, behind DSH's own checks of origin and, on 0.2, of the signed-in owner.
import type { Host } from './port.ts'
import type { Context } from './services.ts'

export function endpoint(ctx: Context): Host['serve'] {
  return (methods, handle) => {
    const connection = ctx.get('connection')
    // DSH 0.1 knows only its own error codes, so the plugin's failures travel inside a value.
    const answer = async (method: string, payload: unknown): Promise<object> => ({
      ok: true,
      value: await handle(method, payload),
    })

    // `rpc.handle` throws on some 0.2 releases and admits non-owners on others.
    if (!connection.fetch) return void connection.rpc.handle('/chat-edit', answer, { authority: 'trusted-host' })

    for (const method of methods) {
      connection.fetch.register({
        path: `/api/chat-edit/${method}`,
        methods: ['POST'],
        requestBody: 'buffered',
        async fetch(request: Request): Promise<Response> {
          const isJson = request.headers.get('content-type')?.startsWith('application/json')
          const envelope: { rpcId: string; payload: unknown } | undefined = isJson
            ? await request.json().catch(() => undefined)
            : undefined
          if (!envelope) return new Response('The body must be JSON.', { status: isJson ? 400 : 415 })
          return Response.json({
            type: 'server-response',
            rpcId: envelope.rpcId,
            result: await answer(method, envelope.payload),
          })
        },
      })
    }
  }
}
