// The listeners that DSH calls in an agent's own work, in states that a real DSH is hard to bring into.
import { expect, it, vi } from 'vitest'
import { restoreReads, watchReads } from '../../../../src/host/dsh/inherit/reads.ts'
import { shareSubagents } from '../../../../src/host/dsh/inherit/subagents.ts'
import { logOf } from '../../../core/log/logs.ts'
import { used } from '../../../core/log/tool-logs.ts'

/** The listeners that a function registers, by event. */
function listenersOf(register) {
  const listeners = {}
  register({ on: (event, listener) => (listeners[event] = listener) })
  return listeners
}

it('does not credit a read to an earlier reply, if its own came during a config reload', () => {
  const agent = { session: {} }
  const history = logOf(['assistant/message', { message: { id: 'reply' } }])
  const [before, after] = [listenersOf(watchReads), listenersOf(watchReads)]
  before['session/event'](agent.session, history[0])
  before['fs/observed']('kept', {}, { agent, callId: 'one' })
  after['fs/observed']('replaced', {}, { agent, callId: 'two' })

  const restored = []
  restoreReads({ emit: (_, target) => restored.push(target) }, { session: {} }, history)

  expect(restored).toEqual(['kept'])
})

async function listAgents(relativesOf) {
  const events = logOf(...['damaged', 'whole'].flatMap(id => used('subagent', {}, `started subagent ${id}`)))
  async function read(id) {
    if (id === 'damaged') throw new Error('corrupt session log')
    return { events, header: { parentSession: 'original' } }
  }
  const line = () => ({ read, sharesSubagents: () => true })
  const listeners = listenersOf(ctx => shareSubagents(ctx, { get: () => new Map() }, line, relativesOf))
  const call = { name: 'list_agents', arguments: {}, agent: { id: 'version' } }
  const { value } = await listeners['tools/execute'](call, async () => ({ isError: false, value: [{ id: 'own' }] }))
  return value.map(({ id }) => id)
}

it('lists the other sub-agents if the log of one cannot be read', async () => {
  expect(await listAgents(() => ['original'])).toEqual(['whole', 'own'])
})

it("lets an agent list its own sub-agents if the plugin's store fails", async () => {
  const fail = vi.fn().mockImplementation(() => {
    throw new Error('the store is closed')
  })
  expect([await listAgents(fail), fail.mock.calls]).toEqual([['own'], [['version']]])
})
