// A DSH plugin that lets a test call the host's port directly, through whichever adapter the host calls for.
import { findCut } from '../../src/core/log/cut.ts'
import { connect } from '../../src/host/dsh/index.ts'
import { present } from '../harness/dsh-0.2/host-context.ts'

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

/** The port, with whatever takes or gives a function turned into plain data. */
function methodsOf(host) {
  const branches = new Map()
  const heard = { wakes: [], archiveChanges: 0 }
  host.onWake(sessionId => void heard.wakes.push(sessionId))
  host.onArchiveChange(() => heard.archiveChanges++)

  return {
    ...host,
    heard: () => heard,

    async branch(sessionId, seq, settings) {
      const source = await host.readLog(sessionId)
      const announced = []
      const announce = async id => void announced.push(id)
      const { model, plan } = { ...(await host.composerSettings(sessionId)), ...settings }
      const branch = await host.branch({ source, cut: findCut(source.events, seq), model, plan, announce })
      branches.set(branch.id, branch)
      return { id: branch.id, announced, ...(await branch.inspect()) }
    },

    send: (branchId, text) =>
      branches
        .get(branchId)
        .send({ id: crypto.randomUUID(), role: 'user', content: [{ type: 'text', text }], source: { kind: 'user' } }),

    async stop(sessionId) {
      const discarded = []
      return { stopped: await host.stop(sessionId, queued => discarded.push(...queued)), discarded }
    },
  }
}
