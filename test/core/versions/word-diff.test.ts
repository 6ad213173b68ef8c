import * as fc from 'fast-check'
import { expect, it, vi } from 'vitest'
import { wordDiff } from '../../../src/core/versions/word-diff.ts'

// The diff gives up after a time, which a busy machine must not reach here.
vi.useFakeTimers({ toFake: ['Date'] })

const MARKS = { same: ['', ''], removed: ['[', ']'], added: ['{', '}'] }
const marked = (before, after) =>
  wordDiff(before, after)
    .map(({ kind, text }) => MARKS[kind].join(text))
    .join('')
const without = (parts, kind) =>
  parts
    .filter(part => part.kind !== kind)
    .map(part => part.text)
    .join('')

it.each([
  ['paint it red', 'paint it green', 'paint it [red]{green}'],
  ['one big red door', 'one small blue door', 'one [big red]{small blue} door'],
  ['请把按钮改成红色', '请把按钮改成蓝色', '请把按钮改成[红色]{蓝色}'],
  ['', 'new', '{new}'],
  ['same', 'same', 'same'],
])('marks the words that changed from %j to %j', (before, after, expected) => {
  expect(marked(before, after)).toBe(expected)
})

it('always holds both texts whole', async () => {
  const prose = fc
    .array(fc.constantFrom('a', 'cat', ' ', '  ', '\n', '\r\n', '你好', '😀', '.'), { size: 'medium' })
    .map(all => all.join(''))
  const holdsBoth = fc.property(prose, prose, (before, after) => {
    const parts = wordDiff(before, after)
    expect([without(parts, 'added'), without(parts, 'removed')]).toEqual([before, after])
  })

  await fc.assert(holdsBoth, { seed: 7, numRuns: 300 })
})

it('finds one changed word in 8 MiB', () => {
  const half = 'the quick brown fox '.repeat(200_000)

  const changes = wordDiff(`${half}red ${half}`, `${half}green ${half}`).filter(part => part.kind !== 'same')

  expect(changes).toEqual([
    { kind: 'removed', text: 'red' },
    { kind: 'added', text: 'green' },
  ])
})
