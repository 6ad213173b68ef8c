// Any rewrite of any conversation, as DSH's own code reads it back.
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { isTyped, lastOf, messageOf } from '../../../../src/core/log/log.ts'
import { correction, redo, removal } from '../../../../src/core/log/rewrite/rewrite.ts'
import { buildSeed } from '../../../../src/core/log/seed.ts'
import { agentLogs, load, MODEL } from './agent-logs.ts'

const FIXED = { id: 'fixed', text: 'Corrected.' }
const REWRITES = {
  correct: (log, seq) => correction(log, seq, MODEL, FIXED),
  remove: (log, seq) => removal(log, seq, MODEL),
  redo,
}

const repliesOf = log => log.filter(event => event.type === 'assistant/message')
/** What the chat shows: every message, summarised or not. */
const transcript = log => log.filter(event => event.surfaceOp === 'append').map(messageOf)
const seedOf = ({ history, cut }) => buildSeed(history, cut, false)

/** `check` gets a log, one of its replies, and the seed of that reply's rewrite. */
async function forAnyReply(kind, check) {
  let done = 0
  const holds = fc.property(agentLogs, fc.nat(), (log, pick) => {
    const reply = repliesOf(log)[pick % repliesOf(log).length]
    const result = REWRITES[kind](log, reply.seq)
    if (!result.ok) return void expect([kind, result.code]).toEqual(['remove', 'no-prompt'])
    done++
    check(log, reply, seedOf(result.value), result.value)
  })
  await fc.assert(holds, { seed: 20270104, numRuns: 200 })
  expect(done).toBeGreaterThan(150)
}

function expectValidRequest(session) {
  const open = new Set()
  for (const { content } of session.deriveMessages()) {
    if (content[0].type === 'tool-result') expect(open.delete(content[0].toolCallId)).toBe(true)
    else expect(open.size).toBe(0)
    for (const block of content) if (block.type === 'tool-call') open.add(block.id)
  }
  expect(open.size).toBe(0)
}

test('a corrected log differs in that reply alone, and holds its old text nowhere', async () => {
  await forAnyReply('correct', (log, { data: { message } }, seed) => {
    const calls = message.content.filter(block => block.type === 'tool-call')
    const reasoning = calls.length > 0 && message.source.replayState ? [{ type: 'reasoning', text: '…' }] : []
    const content = [...reasoning, { type: 'text', text: FIXED.text }, ...calls]
    const corrected = { id: FIXED.id, role: 'assistant', content, source: { kind: 'model', ...MODEL } }

    expect(transcript(seed)).toEqual(transcript(log).map(each => (each === message ? corrected : each)))
    expect(JSON.stringify(seed)).not.toContain(`<${message.id}>`)
    expect(load(seed).deriveMessages()).toContainEqual(corrected)
  })
})

test('a summary stays unless it covers the corrected reply', async () => {
  await forAnyReply('correct', (log, { data: { message } }, seed) => {
    const summaries = events => events.filter(event => event.data.source?.plugin === 'compact').map(messageOf)
    const tellsOfIt = summary => summary.content[0].text.includes(`<${message.id}>`)
    expect(summaries(seed)).toEqual(summaries(log).filter(summary => !tellsOfIt(summary)))
  })
})

test('a removed turn leaves only its lasting context, in order, and none of its text anywhere', async () => {
  await forAnyReply('remove', (log, { data: { turn } }, seed) => {
    const [start, end] = ['turn/start', 'turn/end'].map(type =>
      log.findIndex(event => event.type === type && event.data.turn === turn),
    )
    const isLast = turn === lastOf(log, 'turn/start').data.turn
    const lasts = ({ source }) => !isLast && ['instructions', 'snapshot'].includes(source.form)
    const gone = transcript(log.slice(start, end)).filter(message => !lasts(message))

    expect(transcript(seed)).toEqual(transcript(log).filter(message => !gone.includes(message)))
    for (const { id } of gone) expect(JSON.stringify(seed)).not.toContain(`<${id}>`)
  })
})

test('settings, the title, the model and the events of other plugins outlast the removal of any turn', async () => {
  await forAnyReply('remove', (log, _, seed) => {
    const kept = events => events.filter(({ type }) => /^(sandbox|other-plugin)\//.test(type)).map(({ data }) => data)
    expect(kept(seed)).toEqual(kept(log))
    expect(lastOf(seed, 'session/title').data.title).toBe('Title')
    expect(load(seed).requestHeader().config).toEqual(MODEL)
  })
})

test('a redo gives the model exactly what it got for that step', async () => {
  await forAnyReply('redo', (log, reply, seed) => {
    expect(load(seed).deriveMessages()).toEqual(load(log.slice(0, reply.seq)).deriveMessages())
    expect(seed.findLast(({ type }) => type.startsWith('turn/')).type).toBe('turn/end')
  })
})

test.each(Object.keys(REWRITES))(
  'the arrows of a %s sit on a message of the new version, after the same messages',
  async kind => {
    await forAnyReply(kind, (log, _, seed, { replaced, message }) => {
      const before = (events, { data }) => {
        const ids = events.filter(isTyped).map(event => event.data.id)
        expect(ids).toContain(data.id)
        return ids.slice(0, ids.indexOf(data.id))
      }
      expect(before(seed, message)).toEqual(before(log, replaced))
    })
  },
)

test('rewrites in any order give a log that DSH loads, with a valid request', async () => {
  const rewrites = fc.array(fc.tuple(fc.constantFrom('correct', 'remove', 'remove', 'redo'), fc.nat()), {
    minLength: 1,
    maxLength: 4,
  })
  const holds = fc.property(agentLogs, rewrites, (original, script) => {
    let log = original
    for (const [index, [kind, pick]] of script.entries()) {
      const { seq } = repliesOf(log)[pick % repliesOf(log).length] ?? {}
      const result = REWRITES[kind](log, seq)
      if (!result.ok) continue
      const askedWith = load(log.slice(0, seq)).deriveMessages()
      const session = load((log = seedOf(result.value)))
      if (kind === 'redo') expect(session.deriveMessages()).toEqual(askedWith)
      expectValidRequest(session)
      // A cut leaves behind what was queued at that point, which each line's adapter then discards.
      if (script.slice(0, index + 1).every(([each]) => each !== 'redo')) expect(session.waits).toBe(false)
    }
  })
  await fc.assert(holds, { seed: 20270104, numRuns: 300 })
})
