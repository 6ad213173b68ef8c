// What a removal moves or renumbers outside the turn itself.
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { typedMessages } from '../../../../src/core/log/log.ts'
import { REDO_SUMMARY } from '../../../../src/core/log/rewrite/marks.ts'
import { redo, removal } from '../../../../src/core/log/rewrite/rewrite.ts'
import { buildSeed } from '../../../../src/core/log/seed.ts'
import { NOTE_AUTHOR, NOTE_SUMMARY } from '../../../../src/core/note.ts'
import { logOf, message } from '../logs.ts'
import { agentLogs, load, MODEL } from './agent-logs.ts'

const repliesOf = log => log.filter(event => event.type === 'assistant/message')
const turn = (number, ...inside) => [
  ['turn/start', { turn: number }],
  ['step/start', { turn: number, step: 1 }],
  ...inside,
  ['user/message', message(`prompt ${number}`)],
  ['assistant/message', { turn: number, step: 1, message: message(`reply ${number}`, 'model') }],
  ['step/end', { turn: number, step: 1 }],
  ['turn/end', { turn: number }],
]
const removed = (log, number) => removal(log, repliesOf(log)[number - 1].seq, MODEL)

test('a redo of the step that took over a removed turn’s context keeps that step’s own prompt', async () => {
  let done = 0
  const holds = fc.property(agentLogs, original => {
    const shorter = removed(original, 1)
    const log = shorter.ok ? shorter.value.history : []
    const [reply] = repliesOf(log)
    if (!reply || typedMessages(log, reply.seq).length === 0) return
    done++

    const { value } = redo(log, reply.seq)

    expect(value?.cut).toBeDefined()
    const sent = load(buildSeed(log, value.cut, false)).deriveMessages()
    expect(sent).toEqual(load(log.slice(0, reply.seq)).deriveMessages())
  })
  await fc.assert(holds, { seed: 20270104, numRuns: 50 })
  expect(done).toBeGreaterThan(25)
})

test.each([{ kind: 'plugin', plugin: NOTE_AUTHOR }, { kind: `plugin:${NOTE_AUTHOR}` }])(
  'a note from %o of what differs outlasts its turn, and a word to go on does not',
  author => {
    const notice = (id, summary) => ['user/message', { ...message(id), source: { ...author, form: 'notice', summary } }]
    const log = logOf(...turn(1), ...turn(2, notice('note', NOTE_SUMMARY), notice('go on', REDO_SUMMARY)), ...turn(3))

    const { history } = removed(log, 2).value

    const ids = history.flatMap(({ type, data }) => (type === 'user/message' ? data.id : []))
    expect(ids).toEqual(['prompt 1', 'note', 'prompt 3'])
  },
)

test('a removal is refused if an event that it cannot renumber follows the queueing of the turn’s prompt', () => {
  const splice = change => ['agent/inbox/spliced', { target: 'next-turn', start: 0, inserted: [], ...change }]
  const queued = splice({ inserted: [message('prompt 2')] })
  const forked = ['tool/result', { turn: 1, step: 1, message: message('forked-tool-result-call-3', 'tool') }]
  const withFirstTurn = (...inside) => logOf(...turn(1, ...inside), ...turn(2, splice({ removedCount: 1 })), ...turn(3))

  expect(removed(withFirstTurn(queued, forked), 2).code).toBe('unknown-event')
  expect(removed(withFirstTurn(forked, queued), 2).ok).toBe(true)
})
