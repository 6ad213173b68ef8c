import { expect, it } from 'vitest'
import { changedWords, ownWords } from '../../../src/core/versions/changed-words.ts'
import { LONG, written } from '../snippets.ts'

it.each([
  ['a replaced word', 'Make it red, please', 'Make it blue, please', 'Make it [blue], please'],
  ['a removed word', 'Make it very red', 'Make it red', 'Make it ~very ~red'],
  ['a line break', 'one two', 'one\ntwo', 'one[↵]two'],
  ['Chinese', '请用红色的背景', '请用蓝色的背景', '请用[蓝色]的背景'],
  ['nothing, in a text that is all new', 'apples', 'pears', 'pears'],
  ['the end of a long text', `${LONG}Use tabs.`, `${LONG}Use spaces.`, '…tests with care. Use [spaces].'],
])('marks %s', (_, before, after, expected) => {
  expect(written(changedWords(before, after))).toBe(expected)
})

it('shows changes that are far apart in one short line', () => {
  const line = written(changedWords(`Fix ${LONG}now`, `Test ${LONG}later`))

  expect(line).toMatch(/^\[Test\] Read the parser.*….*care\. \[later\]$/)
  expect(line.length).toBeLessThan(80)
  expect(written(changedWords('Start', `Start ${LONG}`)).length).toBeLessThan(170)
})

it('marks in an original only words that it has', () => {
  expect(written(ownWords('Make it red', 'Now Make it blue'))).toBe('Make it [red]')
  expect([ownWords('Make it', 'Make it red'), ownWords(LONG, LONG), ownWords('', 'a')]).toEqual(
    Array(3).fill(undefined),
  )
})

it('has no changes for the same text', () => {
  expect(changedWords(LONG, LONG)).toEqual([])
})
