import * as fc from 'fast-check'
import { expect, it } from 'vitest'
import { planRows } from '../../../src/core/versions/rows.ts'
import { SEEDED } from './conversation.ts'

const some = fc.subarray(['a', 'b', 'c', 'd', 'e'])

it('leaves a row to the head, to what was kept and to what works, and to no other', async () => {
  const holds = fc.property(some, some, some, (others, kept, working) => {
    const rows = ['head', ...others]
    const [isKept, isWorking] = [id => kept.includes(id), id => working.includes(id)]

    const { hide, waiting } = planRows({ head: 'head', rows, wasLeft: id => !isKept(id), isWorking })

    expect(rows.filter(id => !hide.includes(id))).toEqual(['head', ...others.filter(id => isKept(id) || isWorking(id))])
    expect(waiting).toEqual(others.filter(id => isWorking(id) && !isKept(id)))
  })
  await fc.assert(holds, SEEDED)
})

it('hides nothing while the head has no row', () => {
  expect(planRows({ head: 'head', rows: ['a'], wasLeft: () => true, isWorking: () => false }).hide).toEqual([])
})
