// Generated logs, written and read back by DSH's own session and stream code.
import { realpathSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { KNOWN_EVENT_TYPES } from '../../../src/core/log/event-types-0.1.ts'
import { mergeChunks } from '../../../src/core/log/merge-chunks.ts'
import { projectRoot } from '../../harness/dsh.ts'

const fromDsh = createRequire(realpathSync(join(projectRoot, 'test/dsh/node_modules/@deepseek-ai/dsh/package.json')))
const { KNOWN_SESSION_EVENT_TYPES, Session } = fromDsh('@deepseek-ai/dsh-session')
const { BlockAssembler, isTokenDelta } = fromDsh('@deepseek-ai/dsh-llm')

// Few values, so that neighbours often match, and often differ in only one field. A pair can be split between tokens.
const piece = fc.constantFrom('', ' ', 'a', 'word ', '\n', '中', '\ud83d', '\ude00')
const index = fc.integer({ min: 0, max: 1 })
const deltaRun = fc
  .tuple(
    fc.oneof(
      fc.record({ type: fc.constantFrom('text-delta', 'reasoning-delta'), index }),
      fc.record(
        { type: fc.constant('tool-call-delta'), index, id: fc.constantFrom('a', 'b'), name: fc.constantFrom('x', 'y') },
        { requiredKeys: ['type', 'index', 'id'] },
      ),
    ),
    fc.array(piece, { minLength: 1, maxLength: 5 }),
  )
  .map(([chunk, pieces]) => pieces.map(text => ({ ...chunk, [chunk.id ? 'argumentsDelta' : 'text']: text })))
const boundary = fc.oneof(
  index.map(at => [{ type: 'block-start', index: at, blockType: 'text' }]),
  index.map(at => [{ type: 'block-end', index: at, block: { type: 'text', text: 'whole' } }]),
  fc.constant([{ type: 'usage', usage: { inputTokens: 1, outputTokens: 2 } }]),
  // A message that is queued while the reply streams.
  fc.constant([null]),
)
const stream = fc.array(fc.oneof({ arbitrary: deltaRun, weight: 4 }, boundary)).map(runs => runs.flat())

const actions = fc.array(
  fc.record({
    kind: fc.constantFrom(
      'prompt',
      'reply',
      'reply',
      'cutOff',
      'cutOff',
      'step',
      'turn',
      'tool',
      'title',
      'compact',
      'prune',
      'done',
    ),
    stream,
    picks: fc.tuple(fc.nat(), fc.nat()),
  }),
  { maxLength: 30, size: 'max' },
)

function assemble(chunks) {
  const assembler = new BlockAssembler()
  chunks.forEach(chunk => assembler.push(chunk))
  return { blocks: assembler.blocks(), usage: assembler.usage }
}

/** DSH checks each event as it is added. An event's time is its first seq, which identifies it after renumbering. */
function write(script) {
  const session = Session.create('generated')
  const add = (...event) => session.append(...event).seq
  const message = (role, source, content = [{ type: 'text', text: `at ${session.seq}` }]) => ({
    id: `m${session.seq}`,
    role,
    source,
    content,
  })
  const appended = sourceEventSeqs => ({ surfaceOp: 'append', sourceEventSeqs })
  const replacing = (start, end, sourceEventSeqs) => ({ surfaceOp: { op: 'replace', start, end }, sourceEventSeqs })
  const seqsOf = type => session.surface.nodes.filter(seq => session.events[seq].type === type)
  let at = { turn: 1, step: 1 }

  function cutOff({ stream: chunks }) {
    const queued = { target: 'next-turn', start: 0, inserted: [] }
    const seqs = chunks.map(chunk =>
      chunk ? add('assistant/chunk', { ...at, chunk }) : add('agent/inbox/spliced', queued),
    )
    return seqs.filter((_, position) => chunks[position])
  }

  const writers = {
    prompt: () => add('user/message', message('user', { kind: 'user' }), { surfaceOp: 'append' }),
    cutOff,
    reply(action) {
      // DSH logs a second try of a step before its chunks.
      add('llm/retry-started', at)
      const { blocks } = assemble(action.stream.filter(Boolean))
      const seqs = cutOff(action)
      const source = { kind: 'model', provider: 'p', model: 'm' }
      add('assistant/message', { ...at, message: message('assistant', source, blocks) }, appended(seqs))
    },
    tool() {
      const callId = `call${session.seq}`
      const call = add('tool/call', { ...at, callId, name: 'x', arguments: '{}' })
      const content = [{ type: 'tool-result', toolCallId: callId, content: [{ type: 'text', text: 'result' }] }]
      add('tool/result', { ...at, message: message('user', { kind: 'tool', callId }, content) }, appended([call]))
    },
    title({ picks }) {
      add(picks[0] % 2 ? 'session/title' : 'session/title-llm-request', { messageSeqs: seqsOf('user/message') })
    },
    compact({ picks }) {
      const { nodes } = session.surface
      if (nodes.length === 0) return
      const [from, to] = picks.map(pick => pick % nodes.length).sort((one, other) => one - other)
      const shadowedSeqs = nodes.slice(from, to + 1)
      const shadowedRange = { start: nodes[from], end: nodes[to] }
      const summary = add('compaction/summary', { shadowedRange, shadowedSeqs })
      const checkpoint = message('user', { kind: 'plugin', plugin: 'compact' })
      add('user/message', checkpoint, replacing(nodes[from], nodes[to], [summary, ...shadowedSeqs]))
      add('command/done', { kind: 'success', sourceEventSeq: summary })
    },
    prune() {
      for (const seq of seqsOf('tool/result')) {
        add('compaction/prune', { shadowedRange: { start: seq, end: seq }, shadowedSeqs: [seq] })
        add('tool/result', session.events[seq].data, replacing(seq, seq, [seq]))
      }
    },
    done: () => add('command/done', { kind: 'success' }),
    step: () => (at = { ...at, step: at.step + 1 }),
    turn: () => (at = { ...at, turn: at.turn + 1 }),
  }
  for (const action of script) writers[action.kind](action)
  return session.events.map(event => Object.freeze({ ...event, time: event.seq }))
}

function forEveryLog(check) {
  const property = fc.property(actions.map(write), log => void check(log, mergeChunks(log)))
  return fc.assert(property, { seed: 20260813, numRuns: 300 })
}

const isChunk = ({ type }) => type === 'assistant/chunk'

/** What DSH's readers take from the chunks of each step: the reply, and the time of its first token. */
const streamsOf = events =>
  [...Map.groupBy(events, ({ data }) => `${data.turn}:${data.step}`)].map(([step, chunks]) => ({
    step,
    ...assemble(chunks.map(({ data }) => data.chunk)),
    firstToken: chunks.find(({ data }) => isTokenDelta(data.chunk))?.time,
  }))

test('the known event types are exactly those of the installed DSH', () => {
  expect(KNOWN_EVENT_TYPES).toEqual(KNOWN_SESSION_EVENT_TYPES)
})

test('DSH accepts a merged log, and derives the same model history from it', async () => {
  await forEveryLog((log, merged) =>
    expect(Session.create('merged', merged).deriveMessages()).toEqual(Session.create('copy', log).deriveMessages()),
  )
})

test('each step streams the same reply, with its first token at the same time', async () => {
  await forEveryLog((log, merged) => expect(streamsOf(merged.filter(isChunk))).toEqual(streamsOf(log.filter(isChunk))))
})

test('every other event is unchanged, and each of its references names the same event', async () => {
  // By the name of the field, so that this does not repeat the list in merge-chunks.ts.
  const resolved = events =>
    events
      .filter(event => !isChunk(event))
      .map(event =>
        JSON.stringify(event, (key, value) => {
          if (event.type === 'assistant/message' && key === 'sourceEventSeqs')
            return JSON.stringify(streamsOf(value.map(seq => events[seq])))
          const isReference = /seqs?$/i.test(key) || key === 'end' || (key === 'start' && !event.data.target)
          return isReference ? [value].flat().map(seq => events[seq].time) : value
        }),
      )
  await forEveryLog((log, merged) => expect(resolved(merged)).toEqual(resolved(log)))
})

test('a reply of 400 tokens becomes one event, and stays one in a version of that version', () => {
  const tokens = Array.from({ length: 400 }, () => ({ type: 'text-delta', index: 0, text: 'a' }))
  const merged = mergeChunks(write([{ kind: 'reply', stream: tokens, picks: [0, 0] }]))
  expect(merged.filter(isChunk).map(({ data }) => data.chunk.text)).toEqual(['a'.repeat(400)])
  expect(mergeChunks(merged)).toEqual(merged)
})
