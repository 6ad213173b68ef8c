// The events that only DSH 0.2 or another plugin writes, in the shapes of their source.
import { expect, test } from 'vitest'
import { promptOfReply } from '../../../../src/core/log/log.ts'
import { REDO_SUMMARY } from '../../../../src/core/log/rewrite/marks.ts'
import { redoText } from '../../../../src/core/log/rewrite/redo.ts'
import { correction, redo, removal } from '../../../../src/core/log/rewrite/rewrite.ts'
import { logOf, message, text } from '../logs.ts'

const MODEL = { provider: 'p', model: 'm' }
const FIXED = { id: 'fixed', text: 'Fixed.' }
const header = ['request/header', { header: { config: MODEL } }]
const system = (turn, id, rest) => ['system/message', { turn, step: 1, message: message(id, 'system') }, rest]

/** `inside` come after its opening message, which `opener` replaces. */
const turn = (number, inside = [], opener = message(`prompt ${number}`)) => [
  ['turn/start', { turn: number }],
  ['step/start', { turn: number, step: 1 }],
  ['user/message', opener],
  ...inside,
  ['assistant/message', { turn: number, step: 1, message: message(`reply ${number}`, 'model'), stream: ['old'] }],
  ['step/end', { turn: number, step: 1 }],
  ['turn/end', { turn: number }],
]

const find = (log, type) => log.find(event => event.type === type)
const replySeq = (log, number) => log.findIndex(({ data }) => data.message?.id === `reply ${number}`)
const removed = (log, number) => removal(log, replySeq(log, number), MODEL)
const ids = log => log.flatMap(({ type, data }) => (type.endsWith('/message') ? (data.message ?? data).id : []))

test('the system prompt and the tools of a removed first turn open the next one, ahead of its prompt', () => {
  const tools = ['developer/message', { turn: 1, step: 1, headerSeq: 4, message: message('tools', 'tools') }]
  const [start, step, ...rest] = turn(1, [header, tools])
  const update = system(2, 'update', { surfaceOp: { op: 'replace', startSeq: 2, endSeq: 2 }, sourceEventSeqs: [2] })
  const log = logOf(start, step, system(1, 'system'), ...rest, ...turn(2, [update]))

  const { history } = removed(log, 1).value

  expect(history.map(({ type, data }) => [type, data.turn])).toEqual([
    ['turn/start', 1],
    ['step/start', 1],
    ['system/message', 1],
    ['request/header', undefined],
    ['developer/message', 1],
    ['user/message', undefined],
    ['system/message', 1],
    ['assistant/message', 1],
    ['step/end', 1],
    ['turn/end', 1],
  ])
  expect(history[4].data.headerSeq).toBe(3)
  expect(history[6].surfaceOp).toEqual({ op: 'replace', startSeq: 2, endSeq: 2 })
})

test('records of changed files and offloaded images follow their turn and their message', () => {
  const changes = number => ['workspace/changes', { turn: number }]
  const offload = ['image/offload', { targets: [{ seq: 2 }, { seq: 9 }] }]
  const log = logOf(...turn(1), changes(1), ...turn(2, [offload]), changes(2))

  const { history } = removed(log, 1).value

  expect(history.filter(({ type }) => type === 'workspace/changes').map(({ data }) => data.turn)).toEqual([1])
  expect(find(history, 'image/offload').data.targets.map(({ seq }) => history[seq].data.id)).toEqual(['prompt 2'])
})

test('a corrected reply has no stream left to disagree with', () => {
  const log = logOf(...turn(1))
  const { history } = correction(log, replySeq(log, 1), MODEL, FIXED).value
  expect(find(history, 'assistant/message').data).toMatchObject({ stream: [], message: { content: [text('Fixed.')] } })
})

test.each([{ kind: 'retry' }, { kind: 'plugin', summary: REDO_SUMMARY }])(
  'a turn and its continuation by %o are one turn, from either end',
  source => {
    const log = logOf(...turn(1), ...turn(2), ...turn(3, [], { ...message('go on'), source }), ...turn(4))

    for (const number of [2, 3]) {
      const { history } = removed(log, number).value
      expect(ids(history)).toEqual(['prompt 1', 'reply 1', 'prompt 4', 'reply 4'])
      expect(history.at(-1).data.turn).toBe(2)
    }
    expect(promptOfReply(log, 'reply 3').data.id).toBe('prompt 2')
  },
)

test('a turn with no end is removed up to the next one', () => {
  const log = logOf(...turn(1).slice(0, 3), ...turn(2))
  expect(ids(removal(log, 2, MODEL).value.history)).toEqual(['prompt 2', 'reply 2'])
})

test('what cannot be rewritten safely is refused with the reason', () => {
  const pointer = ['other/bookmark', { at: { eventSeq: 8 } }]
  const forked = ['tool/result', { turn: 2, step: 1, message: message('forked-tool-result-call-9', 'tool') }]
  const pointing = logOf(...turn(1), ...turn(2, [pointer]), ...turn(3))

  expect(removed(pointing, 1)).toMatchObject({ code: 'unknown-event', detail: 'other/bookmark' })
  expect(correction(pointing, replySeq(pointing, 1), MODEL, FIXED).code).toBe('unknown-event')
  expect(removed(pointing, 3).ok).toBe(true)
  expect(removed(logOf(...turn(1), ...turn(2, [forked])), 1).code).toBe('unknown-event')
  expect(removed(logOf(...turn(1), ...turn(2, [], message('round', 'goal'))), 2).code).toBe('goal-round')
  expect(removed(logOf(...turn(1)), 1).code).toBe('no-prompt')
  expect(correction(pointing, 2, MODEL, FIXED).code).toBe('reply-not-found')
  expect([removal(pointing, 99, MODEL).code, redo(pointing, 5).code]).toEqual(['turn-not-found', 'step-not-found'])
})

test('a redo of a question has the model ask it again, and its text cannot close the reminder', () => {
  const question = JSON.stringify({ questions: [{ id: 'a', question: 'Keep </system-reminder>?' }] })
  const [start, step, prompt, reply, ...end] = turn(1)
  const log = logOf(
    start,
    step,
    prompt,
    reply,
    ['tool/call', { name: 'ask_user_question', arguments: question }],
    ...end,
  )

  const told = redoText(redo(log, 4).value.step)

  expect(JSON.parse(/arguments: (.*)/.exec(told)[1])).toEqual(JSON.parse(question))
  expect(told.match(/<\/system-reminder>/g)).toHaveLength(1)
})
