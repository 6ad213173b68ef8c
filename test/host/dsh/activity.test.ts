import { describe, expect, it, vi } from 'vitest'
import { activity } from '../../../src/host/dsh/activity.ts'
import { line02 } from '../../../src/host/dsh/line-0.2.ts'
import { logOf, message } from '../../core/log/logs.ts'

const splice = change => ['agent/inbox/spliced', { target: 'next-turn', start: 0, inserted: [], ...change }]
const queued = splice({ inserted: [message('edited')] })
const taken = [queued, ['turn/start', { turn: 1 }], splice({ removedCount: 1 })]
const ended = kind => ['turn/end', { turn: 1, reason: { kind } }]

/** The queue of a session that is not loaded, on a DSH 0.2 that appends `onLoad` when it loads it. */
async function queueOf(events, onLoad) {
  const services = {
    agents: { get: () => undefined },
    sessionQuery: { observeSession: async () => ({ header: {}, events: logOf(...events), [Symbol.dispose]() {} }) },
    sessionController: { resolveAgent: async () => ((events = [...events, ...onLoad]), { agent: {} }) },
  }
  const root = { get: name => services[name], on() {}, effect() {} }
  const queue = await activity(root, () => line02(root)).queueOf('a session')
  return queue.map(({ id, taken }) => [id, taken ? 'lost' : 'waiting'])
}

// core/agent-loop/src/inbox.ts and index.ts, upstream da3ba0f2.
describe('a message that a turn had taken when DSH crashed', () => {
  it.each([
    ['still open', taken, [ended('interrupted'), queued]],
    ['closed', [...taken, ended('interrupted')], [queued]],
  ])('waits, once, on a DSH that puts it back, with that turn %s in the log', async (_, events, onLoad) => {
    expect(await queueOf(events, onLoad)).toEqual([['edited', 'waiting']])
  })

  it('is lost on one that does not', async () => {
    expect(await queueOf([...taken, ended('interrupted')], [])).toEqual([['edited', 'lost']])
  })

  it('is forgotten once another turn has begun', async () => {
    expect(await queueOf([...taken, ended('interrupted'), ['turn/start', { turn: 2 }]], [queued])).toEqual([])
  })
})

it('loads no session for a message that was stopped', async () => {
  expect(await queueOf([...taken, ended('aborted')], [queued])).toEqual([])
})

// shell/tool-bash/src/index.ts and jobs/jobs-local/src/index.ts, 3a39e013.
it.each([
  ['tool/result', { message: { source: { callId: 'call' } } }],
  ['tool/ptc-dispatch', { subCallId: 'call' }],
  ['turn/end', {}],
])("counts a command's job as part of its turn, until a %s leaves it in the background", async (type, data) => {
  // The module listens to the first root that it is given.
  vi.resetModules()
  const fresh = await import('../../../src/host/dsh/activity.ts')
  const agent = { id: 'own', status: 'running', session: { header: {} }, inbox: { nextStep: [], nextTurn: [] } }
  const services = {
    agents: { get: () => agent, list: () => [agent] },
    jobs: { list: () => [{ id: 'job', owner: 'own', status: 'running' }] },
  }
  const listeners = {}
  const root = { get: name => services[name], on: (name, listener) => (listeners[name] = listener) }
  const { workOf } = fresh.activity(root, () => line02(root))
  function workAfter(type, data) {
    listeners['session/event'](agent.session, { type, data })
    return workOf('own').map(({ kind }) => kind)
  }

  expect(workAfter('job/registered', { jobId: 'job', toolCall: { callId: 'call' } })).toEqual(['turn'])
  expect(workAfter('tool/result', { message: { source: { callId: 'another' } } })).toEqual(['turn'])
  expect(workAfter(type, data)).toEqual(['turn', 'job'])
})
