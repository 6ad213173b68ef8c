// Seeded random histories of agents, hand edits, versions, restores, undos, failures and kills on one real folder.
// FILES_SEEDS=200 runs more of them.
import { randomUUID } from 'node:crypto'
import { chmodSync, lstatSync, mkdirSync, rmSync, symlinkSync } from 'node:fs'
import * as fc from 'fast-check'
import { expect, it } from 'vitest'
import { POSIX } from './lab.ts'
import { useLab } from './use-lab.ts'

const STEPS = 120
const PATHS = ['a', 'b', 'c', 'd', 'd/x', 'd/y', 'd/e', 'd/e/z', 'f/x', 'g.log']
const WRITES = ['rename', 'unlink', 'mkdir', 'rmdir', 'chmod', 'fchmod', 'symlink']
const seeds = Array.from({ length: Number(process.env.FILES_SEEDS ?? 3) }, (_, index) => index + 1)

const handTextsIn = text => text.match(/hand \d+;/g) ?? []
const differing = (one, other) => Object.keys({ ...one, ...other }).filter(path => one[path] !== other[path])

it.each(seeds)('loses nothing, changes only what was ticked, and undoes exactly, with seed %i', async seed => {
  const numbers = await fc.sample(fc.noBias(fc.nat()), { seed, numRuns: STEPS * 40 })
  const pick = list => list[numbers.pop() % list.length]
  const lab = useLab({ '.gitignore': '*.log' }, { faulty: true })
  const ours = [{ chat: lab.chat('a'), points: [] }]
  const other = lab.chat('b')
  let [head] = ours
  let count = 0
  let restored = 0
  /** What the user wrote and neither they nor an agent has removed. A restore must never be what loses it. */
  let precious = new Set()
  /** Paths that hold work which is not our conversation's, and that it has not written since. */
  const foreign = new Set()
  /** What a restore has put somewhere. The next one may take it away again. */
  const placed = new Set()

  const kindOf = path => {
    const state = lab.snapshot()[path]
    return !state ? 'absent' : state.startsWith('link') ? 'link' : state.endsWith('folder') ? 'folder' : 'file'
  }
  const parentsOf = path =>
    path
      .split('/')
      .map((_, depth, names) => names.slice(0, depth).join('/'))
      .slice(1)
  const isWritable = path =>
    parentsOf(path).every(parent => ['absent', 'folder'].includes(kindOf(parent))) &&
    ['absent', 'file'].includes(kindOf(path))
  const remove = path => rmSync(lab.at(path), { recursive: true })

  function clear(path) {
    parentsOf(path)
      .filter(parent => ['file', 'link'].includes(kindOf(parent)))
      .forEach(remove)
    if (kindOf(path) !== 'absent') remove(path)
    mkdirSync(lab.at(`${path}/..`), { recursive: true })
  }

  function mutate(who) {
    const path = pick(PATHS)
    const text = `${who} ${++count};`
    const action = pick([
      'write',
      'write',
      'append',
      'append',
      'remove',
      'folder',
      'move',
      ...(POSIX ? ['mode', 'link'] : []),
    ])
    const isFile = kindOf(path) === 'file'
    if (action === 'append' && isFile) return lab.put({ [path]: lab.read(path) + text })
    if (action === 'mode' && isFile) return chmodSync(lab.at(path), lstatSync(lab.at(path)).mode ^ 0o144)
    const from = pick(['a', 'b', 'c'])
    if (action === 'move' && from !== path && kindOf(from) === 'file') return (clear(path), lab.move(from, path))
    clear(path)
    if (action === 'folder') mkdirSync(lab.at(path))
    else if (action === 'link') symlinkSync(pick(['a', 'd', '..']), lab.at(path))
    else if (action !== 'remove') lab.put({ [path]: text })
  }

  /** Follows what a change that is no restore does to the model. */
  async function act(isOurs, work) {
    const before = lab.snapshot()
    await work()
    const after = lab.snapshot()
    const [was, now] = [before, after].map(each => new Set(handTextsIn(Object.values(each).join())))
    precious = precious.difference(was.difference(now)).union(now.difference(was))
    for (const path of differing(before, after)) {
      if (
        isOurs ||
        !/(hand|other) \d+;$/.test(after[path] ?? '') ||
        after[path].split(' ').slice(1).join() === before[path]?.split(' ').slice(1).join()
      )
        foreign.delete(path)
      else if (after[path].endsWith(` ${count};`)) foreign.add(path)
    }
  }

  async function turn(chat, who) {
    const point = chat.say()
    for (let calls = pick([1, 2, 3]); calls > 0; calls--) {
      const path = pick(PATHS)
      const byTool = pick([true, false]) && isWritable(path)
      await act(who === 'agent', () =>
        byTool ? chat.write({ [path]: `${who} ${++count};` }) : chat.run(() => mutate(who)),
      )
      if (pick([0, 0, 0, 0, 1])) await act(false, () => mutate('hand'))
    }
    return point
  }

  async function expectNothingLost() {
    const found = new Set(handTextsIn(Object.values(lab.snapshot()).join()))
    for (const { id, paths } of await lab.files.restores('a')) {
      if (precious.isSubsetOf(found)) break
      for (const path of paths) {
        const { hunks } = await lab.files.diff('a', { kind: 'undo', restoreId: id }, path, 'recorded')
        handTextsIn(hunks.flatMap(hunk => hunk.lines.filter(line => !line.startsWith('+'))).join()).forEach(text =>
          found.add(text),
        )
      }
    }
    expect([...precious.difference(found)]).toEqual([])
  }

  async function restore(point) {
    const before = lab.snapshot()
    const { files } = await head.chat.plan(point)
    expect(files.filter(file => file.selected && foreign.has(file.path))).toEqual([])
    const mode = pick(['default', 'default', 'all', 'some'])
    const picks = files.filter(file =>
      mode === 'default' ? file.selected : file.verdict !== 'blocked' && (mode === 'all' || pick([0, 1])),
    )
    const trouble = pick([
      null,
      null,
      null,
      null,
      null,
      { code: 'EIO' },
      { code: 'EIO' },
      { do: 'exit', next: [{ calls: [], do: 'not-start' }] },
    ])
    if (trouble) lab.fault({ calls: WRITES, nth: pick([1, 2, 3, 4, 6]), ...trouble })
    const restoreId = randomUUID()
    const outcome = await lab.files.restore({ restoreId, sessionId: head.chat.id, point, picks }).catch(() => 'killed')
    lab.fault()

    if (outcome === 'killed') {
      const editsFirst = pick([true, false])
      if (editsFirst)
        await act(false, () => isWritable('a') && lab.put({ a: `${lab.read('a') ?? ''}hand ${++count};` }))
      await lab.restart()
      await lab.files.restores('a')
      return expect(differing(before, lab.snapshot()).filter(path => !editsFirst || path !== 'a')).toEqual([])
    }
    if (!outcome.ok)
      return expect([outcome, lab.snapshot()]).toMatchObject([
        { code: 'failed', stranded: [] },
        expect.toSatisfy(now => differing(before, now).length === 0),
      ])

    const after = lab.snapshot()
    const allowed = picks.flatMap(({ path }) => [
      path,
      ...parentsOf(path).filter(parent => !before[parent] || (!after[parent] && before[parent].endsWith('folder'))),
    ])
    expect(differing(before, after).filter(path => !allowed.includes(path))).toEqual([])
    expect((await head.chat.plan(point)).files.filter(file => outcome.restored.includes(file.path))).toEqual([])
    const [had, has] = [before, after].map(each => new Set(handTextsIn(Object.values(each).join())))
    if (mode === 'default') expect([...had.difference(has).difference(placed)]).toEqual([])
    for (const path of differing(before, after))
      handTextsIn(`${before[path]} ${after[path]}`).forEach(text => placed.add(text))
    restored += outcome.restored.length

    const next = pick(['keep', 'keep', 'undo', 'revert'])
    if (next === 'keep') {
      precious = precious.union(new Set(handTextsIn(Object.values(after).join())))
      return differing(before, after).forEach(path => foreign.delete(path))
    }
    if (next === 'revert') expect(await lab.files.revert(restoreId)).toEqual([])
    else {
      await head.chat.restore({ kind: 'undo', restoreId })
      differing(before, after).forEach(path => foreign.delete(path))
    }
    expect(lab.snapshot()).toEqual(before)
  }

  const actions = {
    turn: async () => head.points.push(await turn(head.chat, 'agent')),
    hand: () => act(false, () => mutate('hand')),
    other: () => turn(other, 'other'),
    async edit() {
      const index = pick([...head.points.keys(), 0])
      if (head.points[index] && pick([1, 1, 0])) await restore(head.points[index])
      if (ours.length < 40)
        ours.push((head = { chat: lab.chat(`a.${ours.length + 1}`), points: head.points.slice(0, index) }))
      await actions.turn()
    },
    switch: () => restore({ kind: 'version', sessionId: (head = pick(ours)).chat.id }),
    undo: async () => restore({ kind: 'undo', restoreId: pick([...(await lab.files.restores('a')), { id: '' }]).id }),
    sweep: () => lab.files.sweep(),
  }
  for (let step = 0; step < STEPS; step++) {
    await actions[pick(['turn', 'turn', 'hand', 'hand', 'other', 'edit', 'edit', 'switch', 'undo', 'sweep'])]()
    await expectNothingLost()
  }
  expect(restored).toBeGreaterThan(10)
})
