import { expect, it } from 'vitest'
import { railsOf } from '../../../src/client/versions/rails.ts'

it('joins a message’s versions past those of a later message, which branch off', () => {
  const rows = [0, 1, 1, 0].map((depth, index) => ({ depth, number: index < 2 ? 1 : 2, of: 2 }))

  expect(railsOf(rows)).toEqual(['M0.5 1V2', 'M0.5 0V2M0.5 0Q0.5 1 1.5 1M1.5 1V2', 'M0.5 0V2M1.5 0V1', 'M0.5 0V1'])
})
