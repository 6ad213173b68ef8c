import { expect, it } from 'vitest'
import { isTicked, withTick } from '../../../src/client/state/file-ticks.ts'

const safe = { path: 'constructor', token: '1', verdict: 'safe', selected: true }
const conflict = { ...safe, verdict: 'conflict', selected: false }

it('follows the plan until the user changes a box', () => {
  expect([isTicked(safe), isTicked(conflict), isTicked(conflict, withTick({}, conflict, true))]).toEqual([
    true,
    false,
    true,
  ])
})

it('lets a tick lapse when its file changes, but keeps a box that the user cleared', () => {
  expect(isTicked({ ...conflict, token: '2' }, withTick({}, conflict, true))).toBe(false)
  expect(isTicked({ ...safe, token: '2' }, withTick({}, safe, false))).toBe(false)
})
