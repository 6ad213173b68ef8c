import { expect, test } from 'vitest'
import { findFlaw } from '../../../src/core/log/verify.ts'
import { logOf, message, queued, text, turn } from './logs.ts'
import { used } from './tool-logs.ts'

const summary = (start, end) => [
  'user/message',
  message('summary', 'plugin'),
  { surfaceOp: { op: 'replace', start, end } },
]
const settings = [
  ['permission/preset', { preset: 'auto' }],
  ['sandbox/mode', { mode: 'read-only' }],
  ['plan/mode', { active: true }],
]
const turns = [...turn(1, message('one')), ...used('read', {}, 'contents')]
const kept = [...turns, summary(3, 4), ...settings]
const source = logOf(...kept, queued(message('job notice', 'plugin')), ...turn(2, message('two')))
const expected = { source, history: source.slice(0, kept.length), inbox: [message('steer')], planMode: true }

const flawOf = (events, inbox = expected.inbox) => findFlaw(expected, { log: logOf(...structuredClone(events)), inbox })
const without = type => kept.filter(event => event[0] !== type)

test('a faithful branch passes, however its events are numbered, and with a notice of a setting waiting', () => {
  const renumbered = [['session/title', {}], ...turns, summary(4, 5), ...settings]
  expect(flawOf(renumbered, [message('plan mode is on', 'plugin'), message('steer')])).toBeUndefined()
})

test.each([
  ['garbled text', kept.with(3, ['user/message', { ...message('one'), content: [text('0ne')] }]), /history differs/],
  ['a missing tool result', without('tool/result'), /history differs/],
  ['a summary of other messages', [...turns, summary(3, 7), ...settings], /history differs/],
  ['the edited message', [...kept, ...turn(2, message('two'))], /did not cut where asked/],
  ['no history', settings, /history differs/],
  ['lost permissions', without('sandbox/mode'), /permissions differ/],
  ['lost review of its tool calls', without('permission/preset'), /permissions differ/],
  ['lost plan mode', without('plan/mode'), /plan mode is not on/],
  ['a command that never ends', [...kept, ['command/run', { commandId: 'a' }]], /never ends/],
  [
    'a Plan chip that is about to change',
    [...kept, ['command/run', { commandId: 'a', name: 'plan' }], ['command/done', { commandId: 'a' }]],
    /plan mode is not on/,
  ],
])('a branch with %s is refused', (_, events, flaw) => expect(flawOf(events)).toMatch(flaw))

test.each([
  ['lacks a message', []],
  ['holds the old prompt', [message('steer'), message('two')]],
  ['holds a message twice', [message('steer'), message('steer')]],
  ['holds an old notice', [message('job notice', 'plugin'), message('steer')]],
  ['holds other text', [{ ...message('steer'), content: [text('other')] }]],
])('a branch whose inbox %s is refused', (_, inbox) => expect(flawOf(kept, inbox)).toMatch(/inbox/))
