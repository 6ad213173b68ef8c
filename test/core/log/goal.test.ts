import { expect, test } from 'vitest'
import { goalFate } from '../../../src/core/log/goal.ts'
import { logOf } from './logs.ts'

const goal = changes => ['goal/change', { goal: { id: 'g', objective: 'ship', phase: 'active', ...changes } }]

test.each([
  ['goes on if it is going on', [], true, true],
  ['goes on if the replaced turns completed it', [goal({ phase: 'complete' })], false, true],
  ['goes on if they blocked it', [goal({ phase: 'blocked' })], false, true],
  ['is paused if it was paused since', [goal({ phase: 'paused' })], false, false],
  ['is paused if it was cleared since', [['goal/change', {}]], false, false],
  ['is paused if it was reworded since', [goal({ objective: 'wait' })], true, false],
  ['is paused if another goal took its place', [goal({ id: 'other' })], true, false],
  ['is left alone if a restart has halted it', [], false, undefined],
])('a goal of the kept turns %s', (_, later, isArmed, goesOn) => {
  expect(goalFate(logOf(goal()), logOf(goal(), ...later), isArmed)?.goesOn).toBe(goesOn)
})

test('a goal that the kept turns do not leave active is not inherited', () => {
  const log = logOf(goal(), goal({ phase: 'paused' }), goal())
  expect([0, 2].map(length => goalFate(log.slice(0, length), log, true))).toEqual([undefined, undefined])
})
