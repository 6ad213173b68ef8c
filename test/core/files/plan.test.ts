import * as fc from 'fast-check'
import { expect, it } from 'vitest'
import { movesFor, stepsOf } from '../../../src/core/files/moves.ts'
import { parentsOf, relativeTo } from '../../../src/core/files/paths.ts'
import { defaultSelection, planRestore } from '../../../src/core/files/plan.ts'
import { ABSENT, reversed, same } from '../../../src/core/files/state.ts'

const root = '/p'
const file = hash => ({ kind: 'file', hash, mode: 0o644 })
const [A, B, C, MINE] = ['a', 'b', 'c', 'mine'].map(file)
const FOLDER = { kind: 'folder', mode: 0o555 }
const LARGE = { kind: 'unknown', reason: 'large', stamp: '1' }
const change = (path, before, after, owner = 'tool') => ({ root, path, before, after, owner })

const diskOf = states => ({
  stateOf: ({ path }) => states[path] ?? ABSENT,
  namesIn: folder =>
    Object.keys(states).flatMap(path => (path.replace(/\/[^/]*$/, '') === folder ? relativeTo(folder, path) : [])),
  hasCopy: hash => hash !== 'lost',
})

it.each([
  [
    'an unbroken chain',
    [
      [A, B],
      [B, C],
    ],
    C,
    'safe',
  ],
  ['a hand edit afterwards', [[A, B]], MINE, 'conflict'],
  [
    'a hand edit in between',
    [
      [A, B],
      [MINE, C],
    ],
    C,
    'conflict',
  ],
  ['a file deleted by hand', [[A, B]], ABSENT, 'conflict'],
  ['a mode changed by hand', [[A, B]], { ...B, mode: 0o600 }, 'conflict'],
  [
    'one unclear change among certain ones',
    [
      [A, B, 'unclear'],
      [B, C],
    ],
    C,
    'unclear',
  ],
  ['an earlier state that is not known', [[LARGE, B]], B, 'large'],
  ['a present state that cannot be saved', [[ABSENT, B]], LARGE, 'large'],
  ['a lost copy', [[file('lost'), B]], B, 'copy-lost'],
  ['a file that is as it was', [[A, B]], A, undefined],
  [
    'a file that came and went',
    [
      [ABSENT, LARGE],
      [LARGE, ABSENT],
    ],
    ABSENT,
    undefined,
  ],
])('judges %s', (_, chain, now, expected) => {
  const [item] = planRestore(
    chain.map(link => change('/p/x', ...link)),
    diskOf({ '/p/x': now }),
  )

  expect(item?.blocker ?? item?.verdict).toBe(expected)
})

it('does not select a file that could only come back by overwriting a conflict', () => {
  const disk = diskOf({ '/p/d': MINE })
  const items = planRestore([change('/p/d/x', A, ABSENT), change('/p/d', FOLDER, B)], disk)

  expect(items.map(item => item.verdict)).toEqual(['conflict', 'safe'])
  expect([...defaultSelection(items, disk)]).toEqual([])
})

it('gets from any folder to any other in steps that are each possible, and back from any of them', async () => {
  const paths = ['/p/a', '/p/a/b', '/p/a/b/c', '/p/a/d', '/p/e']
  const state = fc.constantFrom(
    ABSENT,
    A,
    B,
    FOLDER,
    FOLDER,
    { kind: 'folder', mode: 0o755 },
    { kind: 'link', target: 'e' },
  )
  const isPossible = (states, path) => parentsOf({ root, path }).every(parent => states[parent]?.kind === 'folder')
  const folders = fc
    .tuple(...paths.map(() => state))
    .map(list =>
      list.reduce(
        (states, each, index) =>
          each !== ABSENT && isPossible(states, paths[index]) ? { ...states, [paths[index]]: each } : states,
        {},
      ),
    )
  function take(states, { path, before, after }) {
    const { [path]: now = ABSENT, ...rest } = states
    expect([same(now, before), isPossible(states, path)]).toEqual([true, true])
    if (after.kind !== 'folder') expect(diskOf(states).namesIn(path)).toEqual([])
    return after === ABSENT ? rest : { ...rest, [path]: after }
  }

  await fc.assert(
    fc.property(folders, folders, fc.nat(12), (was, now, cut) => {
      const items = planRestore(
        paths.map(path => change(path, was[path] ?? ABSENT, now[path] ?? ABSENT)),
        diskOf(now),
      )
      const steps = stepsOf(movesFor(items, () => true, diskOf(now)).moves)
      expect(steps.reduce(take, now)).toEqual(was)
      const taken = steps.slice(0, cut)
      expect([...taken, ...taken.toReversed().map(reversed)].reduce(take, now)).toEqual(now)
    }),
    { seed: 1, numRuns: 500 },
  )
})

it('deletes last, except what stands in the way of a write', () => {
  const moves = [change('/p/old', A, ABSENT), change('/p/name', A, ABSENT), change('/p/Name', ABSENT, A)]

  expect(stepsOf(moves).map(step => step.path)).toEqual(['/p/name', '/p/Name', '/p/old'])
})
