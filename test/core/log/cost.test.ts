import { expect, test } from 'vitest'
import { tokensResent, turnsFrom } from '../../../src/core/log/cost.ts'
import { logOf, message, seqOf, step, text, turn } from './logs.ts'

const sized = (id, tokens, kind) => ({ ...message(id, kind), content: [text('four'.repeat(tokens))] })
const compacted = summaryTokens =>
  logOf(...turn(1, sized('long', 5000)), ...turn(2, message('')), [
    'user/message',
    sized('summary', summaryTokens, 'plugin'),
    { surfaceOp: { op: 'replace' }, sourceEventSeqs: [3] },
  ])

test('a cut that undoes a compaction tells how large the request gets', () => {
  expect(tokensResent(compacted(100), 6)).toBe(5001)
})

test('a cut that keeps the compaction, or undoes one that saved little, tells nothing', () => {
  expect([tokensResent(compacted(100), 13), tokensResent(compacted(4000), 6)]).toEqual([undefined, undefined])
})

test('the replaced turns are that of the message and the later ones that ran', () => {
  const emptyTurn = [
    ['turn/start', { turn: 3 }],
    ['turn/end', { turn: 3 }],
  ]
  const log = logOf(...turn(1, message('a')), ...step(1, 2, message('steer')), ...turn(2, message('b')), ...emptyTurn)
  expect(['a', 'steer', 'b'].map(id => turnsFrom(log, seqOf(log, id)))).toEqual([2, 2, 1])
})
