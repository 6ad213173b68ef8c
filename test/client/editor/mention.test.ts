import { expect, it } from 'vitest'
import { mentionAt } from '../../../src/client/editor/mention.ts'

const at = marked => mentionAt(marked.replace('|', ''), marked.indexOf('|'))

it.each([
  ['@|', { trigger: '@', query: '', start: 0, isLeading: true }],
  ['read @src/sto| now', { trigger: '@', query: 'src/sto', start: 5, end: 13, isLeading: false, quoted: false }],
  ['看 @"my notes/a|', { trigger: '@', query: 'my notes/a', start: 2, quoted: true }],
  ['  /rev|', { trigger: '/', query: 'rev', start: 2, isLeading: true }],
  ['then (/rev|', { trigger: '/', query: 'rev', start: 6 }],
])('finds the mention in %j', (text, mention) => {
  expect(at(text)).toMatchObject(mention)
})

it.each(['me@example|', 'and/or|', 'https://exa|', '@done |', '@"a b" c|', '|@later'])('finds none in %j', text => {
  expect(at(text)).toBeUndefined()
})
