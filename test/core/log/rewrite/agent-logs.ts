// Generated conversations of an agent, written and checked by DSH's own session code.
import { realpathSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { projectRoot } from '../../../harness/dsh.ts'

const fromDsh = createRequire(realpathSync(join(projectRoot, 'test/dsh/node_modules/@deepseek-ai/dsh/package.json')))
const { Session } = fromDsh('@deepseek-ai/dsh-session')
const { Inbox } = fromDsh('@deepseek-ai/dsh-agent')
const RULES = ['session', 'compaction', 'commands'].map(name => fromDsh(`@deepseek-ai/dsh-${name}/invariant`))

export const MODEL = { provider: 'p', model: 'm' }
const QUIET = { inserted() {}, discarded() {}, claimed() {} }

/** Throws unless DSH accepts the log, and its own rules for turns, steps, tools, compactions and commands hold. */
export function load(events) {
  const session = Session.create('loaded', events)
  const ctx = { sessions: { list: () => [session] }, on() {} }
  const fail = message => {
    throw new Error(message)
  }
  for (const rules of RULES) rules.apply({ invariants: { register: (_, install) => install(ctx, fail) } })
  return Object.assign(session, { waits: new Inbox(session, QUIET).hasPending })
}

const sometimes = fc.constantFrom(false, false, false, true)
const steps = fc.record({
  steered: sometimes,
  queuesNext: sometimes,
  context: fc.constantFrom(...Array(4), 'instructions', 'snapshot', 'notice', 'recall'),
  before: fc.constantFrom(...Array(6), 'compact', 'prune'),
  thinks: fc.boolean(),
  setting: sometimes,
})
const turns = fc.record({
  opener: fc.constantFrom('user', 'user', 'user', 'plugin'),
  steps: fc.array(steps, { minLength: 1, maxLength: 3 }),
  after: fc.constantFrom(...Array(4), 'compact', 'foreign'),
  pick: fc.nat(),
})

function write(script) {
  const session = Session.create('generated')
  const inbox = new Inbox(session, QUIET)
  const add = (...event) => session.append(...event).seq
  let count = 0
  const message = (role, source, blocks = []) => {
    const id = `m${++count}`
    return { id, role, source, content: [...blocks, { type: 'text', text: `<${id}>` }] }
  }
  const prompt = kind => message('user', kind === 'user' ? { kind } : { kind, plugin: 'jobs', form: 'notice' })
  const replacing = (start, end, sourceEventSeqs) => ({ surfaceOp: { op: 'replace', start, end }, sourceEventSeqs })

  /** Up to a message of the user's, so that no tool call is parted from its result. */
  function compact(turn, pick) {
    const { nodes } = session.surface
    const ends = nodes.flatMap((seq, index) => (index > 0 && session.events[seq].type === 'user/message' ? index : []))
    if (ends.length === 0) return
    const shadowedSeqs = nodes.slice(0, ends[pick % ends.length])
    const shadowedRange = { start: shadowedSeqs[0], end: shadowedSeqs.at(-1) }
    const ids = { compactionId: `c${session.seq}`, ...(turn === null && { sourceCommandId: `run${session.seq}` }) }
    if (turn === null) add('command/run', { commandId: ids.sourceCommandId, name: 'compact' })
    const start = add('compaction/start', { ...ids, turn })
    const summary = add('compaction/summary', { ...ids, shadowedRange, shadowedSeqs, shadowedTokenCount: 1 })
    const told = shadowedSeqs.map(seq => JSON.stringify(session.events[seq].data).match(/<m\d+>/g)).flat()
    const checkpoint = message('user', { kind: 'plugin', plugin: 'compact', ...ids }, [
      { type: 'text', text: told.join() },
    ])
    add(
      'user/message',
      checkpoint,
      replacing(shadowedRange.start, shadowedRange.end, [start, summary, ...shadowedSeqs]),
    )
    add('compaction/end', { ...ids, turn })
    if (turn === null) add('command/done', { commandId: ids.sourceCommandId, kind: 'success', sourceEventSeq: summary })
  }

  function prune() {
    for (const seq of session.surface.nodes.filter(node => session.events[node].type === 'tool/result')) {
      add('compaction/prune', { shadowedRange: { start: seq, end: seq }, shadowedSeqs: [seq], shadowedTokenCount: 1 })
      add('tool/result', session.events[seq].data, replacing(seq, seq, [seq]))
    }
  }

  function answer(at, { thinks }, callsTool) {
    const id = `call${session.seq}`
    const source = { kind: 'model', ...MODEL, ...(thinks && { replayState: { signed: `<m${count + 1}>` } }) }
    const reply = message('assistant', source, thinks ? [{ type: 'reasoning', text: `so <m${count + 1}>` }] : [])
    const chunks = reply.content.map(({ type, text }, index) =>
      add('assistant/chunk', { ...at, chunk: { type: `${type}-delta`, index, text } }),
    )
    if (callsTool) reply.content.push({ type: 'tool-call', id, name: 'x', arguments: '{}' })
    add('assistant/message', { ...at, message: reply }, { surfaceOp: 'append', sourceEventSeqs: chunks })
    if (!callsTool) return
    const call = add('tool/call', { ...at, callId: id, name: 'x', arguments: '{}' })
    add('todo/write', { todos: [] })
    const result = message('user', { kind: 'tool', callId: id })
    result.content = [{ type: 'tool-result', toolCallId: id, content: result.content }]
    add('tool/result', { ...at, message: result }, { surfaceOp: 'append', sourceEventSeqs: [call] })
  }

  for (const [index, { opener, steps: plan, after, pick }] of script.entries()) {
    const turn = index + 1
    if (!inbox.hasPending) inbox.splice('next-turn', 0, 0, [prompt(turn === 1 ? 'user' : opener)])
    add('turn/start', { turn })
    for (const [done, step] of plan.entries()) {
      const at = { turn, step: done + 1 }
      if (step.steered) inbox.splice('next-step', 0, 0, [prompt('user')])
      const claimed = inbox.claim(done === 0 ? 'next-turn' : 'next-step', turn)
      if (step.before) ({ compact, prune })[step.before](turn, pick)
      add('step/start', at)
      if (step.context) claimed.push(message('user', { kind: 'plugin', plugin: 'context', form: step.context }))
      const [first] = claimed.map(each => add('user/message', each, { surfaceOp: 'append' }))
      if (turn === 1 && done === 0) {
        add('request/header', { header: { config: MODEL }, reason: 'initial' })
        add('session/title', { title: 'Title', messageSeqs: [first], source: { kind: 'provider' } })
      }
      if (step.setting) add('sandbox/mode', { mode: `mode ${session.seq}` })
      if (step.queuesNext && turn < script.length && !inbox.hasPending)
        inbox.splice('next-turn', 0, 0, [prompt('user')])
      answer(at, step, done < plan.length - 1)
      add('step/end', at)
    }
    add('turn/end', { turn, reason: { kind: 'completed' } })
    if (after === 'compact') compact(null, pick)
    if (after === 'foreign') add('other-plugin/state', { value: session.seq })
  }
  return session.events
}

export const agentLogs = fc.array(turns, { minLength: 2, maxLength: 5 }).map(write)
