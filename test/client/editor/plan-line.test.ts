import { afterEach, expect, test } from 'vitest'
import { planLine } from '../../../src/client/editor/plan-line.ts'
import { setLanguage } from '../../../src/client/text/index.ts'

afterEach(() => setLanguage('en'))

const lineOf = (plan, stops = true) =>
  planLine({ turns: 1, work: [], leftBehind: [], ...plan }, { stops, drops: false })
const turn = { kind: 'turn', name: '' }
const job = name => ({ kind: 'job', name })

test('a typo in the last message of a plain chat gets no line, nor does a plan that has not come', () => {
  expect([lineOf({}), planLine(undefined, { stops: false, drops: false })]).toEqual(['', ''])
})

test.each([
  [{ turns: 1200 }, 'Replaces 1,200 turns.'],
  [{ work: [turn] }, 'Running work will stop.'],
  [
    { work: [turn, job('npm test'), { kind: 'subagent', name: '' }] },
    'Running work will stop. That includes the job “npm test” and a sub-agent.',
  ],
  [
    { work: [...'abcde'].map(job) },
    'Running work will stop. That includes the job “a”, the job “b”, the job “c” and 2 more.',
  ],
  [{ goal: `fix\n  ${'🐛'.repeat(50)}` }, `The goal “fix ${'🐛'.repeat(36)}…” goes on.`],
  [{ leftBehind: [{ kind: 'terminal', name: '' }] }, 'Left with this version: the shell.'],
  [{ tokensResent: 54_321 }, 'Undoes a compaction: the request grows to about 54,000 tokens.'],
])('the line for %j', (plan, line) => expect(lineOf(plan)).toBe(line))

test('work that is left running is not said to stop', () => {
  expect(lineOf({ work: [job('npm test')] }, false)).toBe('Another version still works on the same files.')
})

test('the line follows the language', () => {
  setLanguage('zh')
  expect(lineOf({ work: [job('a'), job('b')] })).toContain('其中包括后台任务“a”和后台任务“b”。')
})
