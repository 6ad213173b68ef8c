import { findCut } from '../../src/core/log/cut.ts'

/** The port, with whatever takes or gives a function turned into plain data. */
export function methodsOf(host) {
  const branches = new Map()
  const held = Promise.withResolvers()
  const heard = { wakes: [], idles: [], turns: [], archiveChanges: 0 }
  host.onWake(sessionId => void heard.wakes.push(sessionId))
  host.onIdle(sessionId => void heard.idles.push(sessionId))
  host.onArchiveChange(() => heard.archiveChanges++)

  return {
    ...host,
    /** For a call that may reject: gives the reason, or null. */
    whyNot: (method, ...args) =>
      host[method](...args).then(
        () => null,
        error => error.message,
      ),
    heard: () => heard,
    prompted: async sessionIds => [...(await host.promptedAt(sessionIds))],
    records: async (domain, table) => [...(await host.readStorage(domain, [table]))[0]],

    async branch(sessionId, seq, settings) {
      const source = await host.readLog(sessionId)
      const announced = []
      const announce = id => void announced.push(id)
      const { model, planMode } = { ...(await host.composerSettings(sessionId)), ...settings }
      const branch = await host.branch({ source, cut: findCut(source.events, seq), model, planMode, announce })
      branches.set(branch.id, branch)
      return { id: branch.id, announced, ...(await branch.inspect()) }
    },

    async send(branchId, text) {
      const message = {
        id: crypto.randomUUID(),
        role: 'user',
        content: [{ type: 'text', text }],
        source: { kind: 'user' },
      }
      const { begun } = await branches.get(branchId).send([message])
      const accepted = (await host.readLog(branchId)).events.slice()
      await begun
      return { accepted, begun: (await host.readLog(branchId)).events }
    },

    /** Notes what arrives at each of a session's turns, and gives its model a note. */
    noteTurnsOf(sessionId, note) {
      host.onTurn(async (id, arriving) => (id === sessionId ? (heard.turns.push(arriving), note) : undefined))
    },

    /** Holds each of a session's turns where it asks for a note, until `releaseTurns`. */
    holdTurnsOf(sessionId) {
      host.onTurn(async (id, arriving) => (id === sessionId ? (heard.turns.push(arriving), held.promise) : undefined))
    },
    releaseTurns: () => held.resolve(),

    /** A stop in which no message can be saved. Gives the reason that the stop rejects with. */
    stopWithFullDisk: sessionId =>
      host
        .stop(sessionId, queued => {
          if (queued.length > 0) throw new Error('the disk is full')
        })
        .catch(error => error.message),

    async stop(sessionId, spare) {
      const discarded = []
      return { stopped: await host.stop(sessionId, queued => discarded.push(...queued), spare), discarded }
    },
  }
}
