// A DSH plugin that lets a test call the host's port directly, through whichever adapter the host calls for.
import { connect } from '../../src/host/dsh/index.ts'
import { present } from '../harness/dsh-0.2/host-context.ts'
import { methodsOf } from './host-methods.ts'

export const name = 'port'
export const inject = ['connection']

export function apply(ctx, { line }) {
  const connected = Promise.withResolvers()
  connect(line === '0.2' ? present(ctx) : ctx, async host => {
    connected.resolve(methodsOf(host))
    return async () => {}
  })
  const serve = async (method, args) => ({
    ok: true,
    value: (await (await connected.promise)[method](...args)) ?? null,
  })
  ctx.connection.rpc.handle('/port', serve, { authority: 'loopback' })
}
