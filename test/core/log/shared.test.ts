import { expect, test } from 'vitest'
import { beganWithin, messageIds } from '../../../src/core/log/shared.ts'
import { logOf, message, seqOf, turn } from './logs.ts'

const log = logOf(...turn(1, message('one')), ...turn(2, message('two')))
const firstTurn = messageIds(log.slice(0, 6))
const timeOfReply = id => log.find(event => event.data.message?.id === id).time

test('work belongs to a history that holds the reply before it', () => {
  expect(beganWithin(firstTurn, log, timeOfReply('reply 1.1'))).toBe(true)
  expect(beganWithin(firstTurn, log, timeOfReply('reply 2.1'))).toBe(false)
})

test('work that follows a replaced prompt is not kept, unless both fell in one millisecond', () => {
  const { time } = log[seqOf(log, 'two')]
  expect([time, time + 0.5].map(start => beganWithin(firstTurn, log, start))).toEqual([true, false])
})

test('work that another version began at the same time is not shared', () => {
  const other = logOf(...turn(1, message('one')), ...turn(3, message('three')))
  expect(beganWithin(messageIds(log), other, timeOfReply('reply 2.1'))).toBe(false)
})
