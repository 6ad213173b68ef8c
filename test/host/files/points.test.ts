// The moments that files can go back to, and what can be asked about them.
import { expect, it } from 'vitest'
import { useLab } from './use-lab.ts'

const idOf = point => point.messageIds[0]
const version = sessionId => ({ kind: 'version', sessionId })

/** `a` has two turns. `a.2` replaced the second, and left its files. */
async function twoAttempts() {
  const lab = useLab({ code: 'start\n' })
  const [original, edited] = [lab.chat('a'), lab.chat('a.2')]
  const first = original.say()
  await original.write({ code: 'one\n' })
  const second = original.say()
  await original.run({ code: 'two\n', 'only-original': 'x' })
  const replacement = edited.say()
  await edited.write({ code: 'other\n', 'only-edited': 'x' })
  return { lab, original, edited, first, second, replacement }
}

it('goes back to before an inherited message, through the changes of every version', async () => {
  const { lab, edited, first } = await twoAttempts()

  await edited.restore(first)

  expect([Object.keys(lab.snapshot()), lab.read('code')]).toEqual([['code'], 'start\n'])
})

it("brings each version's files, back and forth", async () => {
  const { lab, original, edited } = await twoAttempts()
  const asEdited = lab.snapshot()
  expect(await edited.outline(version('a.2'))).toEqual({})
  expect(await original.outline(version('a'))).toEqual({ code: 'changed safe *', 'only-edited': 'added safe *' })

  await original.restore(version('a'))
  expect([lab.read('code'), lab.read('only-edited')]).toEqual(['two\n', undefined])
  expect(await original.outline(version('a'))).toEqual({})

  await edited.restore(version('a.2'))
  expect(lab.snapshot()).toEqual(asEdited)
})

it('tells how the disk differs from a history, also in what an earlier edit left behind', async () => {
  const { edited, first, replacement } = await twoAttempts()
  const differing = async point => Object.keys(await edited.outline(point))

  expect(await differing(replacement)).toEqual(['code', 'only-edited'])
  expect(await differing({ kind: 'after', messageIds: [idOf(first)] })).toEqual([
    'code',
    'only-edited',
    'only-original',
  ])
  expect(await differing({ kind: 'after', messageIds: [idOf(first), idOf(replacement)] })).toEqual([])
  expect(await differing({ kind: 'after', messageIds: [] })).toHaveLength(3)
})

it('goes back to a step, also to one that only read', async () => {
  const lab = useLab()
  const chat = lab.chat()
  const point = chat.say()
  await chat.write({ one: '' }, 'call-1')
  await chat.open('none', 'call-2')
  await chat.write({ three: '' }, 'call-3')

  expect(await chat.outline({ ...point, callId: 'call-2' })).toEqual({ three: 'added safe *' })
  expect(await chat.plan({ ...point, callId: 'call-9' })).toMatchObject({ files: [], gaps: ['not-recorded'] })
})

it("takes out one turn's changes, apart from the files that a later turn touched", async () => {
  const { original, second } = await twoAttempts()

  expect(await original.outline({ kind: 'turn', messageId: idOf(second) })).toEqual({
    code: 'changed conflict',
    'only-original': 'added safe *',
  })
})

it('takes out some calls with what their sub-agents did, but not a later turn that no message began', async () => {
  const chat = useLab().chat()
  const { messageIds } = chat.say()
  for (const name of ['earlier', 'own', 'sub-agent', 'later']) await chat.write({ [name]: '' }, name)
  const point = { kind: 'calls', messageIds, callIds: ['own'], until: 'later' }

  expect(await chat.outline(point)).toEqual({ own: 'added safe *', 'sub-agent': 'added safe *' })
  expect((await chat.plan({ ...point, callIds: ['own', 'unknown'] })).gaps).toEqual(['not-recorded'])
})

it("lists each turn's files, and gives a diff to the disk or to the turn's end", async () => {
  const { lab, original, first, second, replacement } = await twoAttempts()
  const turn = { kind: 'turn', messageId: idOf(second) }
  const linesOf = async (...args) => (await lab.files.diff('a', ...args)).hunks[0].lines

  expect(await lab.files.filesByTurn('a')).toEqual({
    [idOf(first)]: ['code'],
    [idOf(second)]: ['code', 'only-original'],
    [idOf(replacement)]: ['code', 'only-edited'],
  })
  expect(await linesOf(turn, 'code')).toEqual(['-one', '+other'])
  expect(await linesOf(turn, 'code', 'recorded')).toEqual(['-one', '+two'])

  lab.put({ secret: 'not in the journal', '../secret': 'nor this' })
  await original.run({ image: Buffer.from([0, 255]) })
  expect(await lab.files.diff('a', first, 'image')).toMatchObject({ difference: 'added', omitted: 'binary' })
  for (const path of ['secret', '../secret', lab.at('secret')]) {
    expect(await lab.files.diff('a', first, path)).toBeUndefined()
  }
})

it('says so when some of the replaced turns were not recorded, or a command is still running', async () => {
  const lab = useLab()
  const chat = lab.chat()
  const point = chat.say()
  await chat.write({ a: '' })
  await chat.open('command')

  expect(await chat.plan({ kind: 'before', messageIds: ['earlier', idOf(point)] })).toMatchObject({
    files: [{ path: 'a' }],
    gaps: ['not-recorded', 'running'],
  })
  await lab.restart()
  expect((await chat.plan(point)).gaps).toEqual(['cut-short'])
})
