import { expect, it } from 'vitest'
import { overlap, parentsOf } from '../../../src/core/files/paths.ts'

it('tells a folder inside another from one that only starts with its name', () => {
  expect([overlap('/p', '/p/x'), overlap('/p/x', '/'), overlap('/p', '/p2')]).toEqual([true, true, false])
  expect(parentsOf({ root: 'C:/', path: 'C:/a/b/c' })).toEqual(['C:/a', 'C:/a/b'])
})
