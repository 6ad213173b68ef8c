import { expect, test } from 'vitest'
import { awaitsPlanMode, commandEnds } from '../../../src/core/log/commands.ts'
import { logOf } from './logs.ts'

const run = (commandId, name = 'plan') => ['command/run', { commandId, name }]
const done = (commandId, more) => ['command/done', { commandId, kind: 'success', ...more }]

test('a command that the cut parts ends as it did, without pointing at a dropped event', () => {
  const log = logOf(run('a'), done('a'), run('b'), ['turn/start', {}], done('b', { text: 'On.', sourceEventSeq: 3 }))
  expect(commandEnds(log, 3).map(({ type, data }) => ({ type, data }))).toEqual([
    { type: 'command/done', data: { commandId: 'b', kind: 'success', text: 'On.' } },
  ])
})

test('a command that has no end yet ends as an error', () => {
  expect(commandEnds(logOf(run('a'), ['turn/start', {}]), 1)).toMatchObject([{ data: { kind: 'error' } }])
})

test('the Plan chip waits from a /plan until the mode is written down', () => {
  const log = logOf(run('a', 'compact'), run('b'), done('b'), ['plan/mode', { active: true }])
  expect([1, 2, 3, 4].map(length => awaitsPlanMode(log, length))).toEqual([false, true, true, false])
})
