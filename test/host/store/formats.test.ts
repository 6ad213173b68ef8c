// The samples in test/fixtures are never to be changed. A new format gets a sample of its own.
import { cpSync, globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { outlineOf } from '../../../src/core/versions/outline.ts'
import { VersionTree } from '../../../src/core/versions/tree.ts'
import { createConversation, histories, SEEDED } from '../../core/versions/conversation.ts'
import { useFakeWorld } from '../../fakes/plugin.ts'
import { projectRoot } from '../../harness/dsh.ts'

const [first, second, third, plain] = ['first', 'second', 'third', 'plain'].map(name => `session-${name}`)

const { world, faults } = useFakeWorld({
  async prepare(dsh) {
    for (const sessionId of [first, second, third, plain])
      await dsh.api('session.create', { workspaceId: dsh.workspace, sessionId })
    dsh.setArchived(plain, true)
  },
})

const storage = (file = '') => join(world.dsh.home, 'storages', file)
const sample = name => join(projectRoot, 'test/fixtures', name)
const status = async () => (await world.call('status')).value
const stateOf = id => faults.stateOf({ id, workspaceId: world.dsh.workspace })
const storedFiles = () => globSync('*', { cwd: storage() }).map(file => readFileSync(storage(file), 'utf8'))

/** Starts the plugin on a home where it has never run, after `fill` has. */
async function startAfter(fill) {
  await world.stop()
  rmSync(world.host.dataFolder(), { recursive: true })
  fill()
  await world.start()
}

const copyFormat1 = () => cpSync(sample('stored-format-1'), storage(), { recursive: true })
const copyFormat2 = () => cpSync(sample('stored-format-2'), world.host.dataFolder(), { recursive: true })

function writeRecords(edits) {
  mkdirSync(storage(), { recursive: true })
  writeFileSync(storage('chat_edit_0.json'), JSON.stringify({ tables: { edits } }))
}

const facts = id => ({ id, excerpt: id, model: '', time: 1 })
const link = (source, session) => ({
  format: 1,
  state: 'done',
  session,
  source,
  position: 0,
  queue: [],
  replaced: facts(`in ${source}`),
  message: facts(`in ${session}`),
  requestId: session,
})

test.for([
  [1, copyFormat1],
  [2, copyFormat2],
])('the sample of format %i opens, with its versions, queues, marks and settings', async ([, copy]) => {
  await startAfter(copy)
  await world.switchTo(third, second)
  const state = await stateOf(first)

  expect(await status()).toMatchObject({ skippedRecords: 0, storageProblems: [], overrides: { stopActivity: false } })
  expect(state).toMatchObject({ versions: [second, third], rows: [first, third] })
  expect(state.handedBack.toSorted()).toEqual([
    'discarded before a crash',
    'discarded by a failed edit',
    'discarded by an edit',
  ])
  expect((await world.service.listArchived()).value).toMatchObject([
    { sessionId: second, conversation: first, prompt: '第二' },
    { sessionId: plain, prompt: '' },
  ])
  expect(await world.call('edit', { requestId: 'request-second', sessionId: first, seq: 0 })).toEqual({
    ok: true,
    value: { sessionId: second, messageId: 'message-b' },
  })
})

describe('format 1', () => {
  test('is imported once, and its files are left as they are', async () => {
    await startAfter(copyFormat1)
    const before = storedFiles()
    await world.call('arrived', { sessionId: first })
    const { handbacks } = (await world.call('conversation', { sessionId: first })).value
    await world.call('takeHandbacks', { ids: handbacks.map(({ id }) => id), taker: 'a tab' })
    await world.call('setPreference', { key: 'stopActivity' })
    await faults.restart()

    expect(await stateOf(first)).toMatchObject({ versions: [second, third], handedBack: [] })
    expect((await status()).overrides).toEqual({})
    expect(storedFiles()).toEqual(before)
  })

  test('gives the same tree from its positions as the versions that were made', async () => {
    const holds = fc.asyncProperty(histories('say', 'edit', 'edit', 'switch'), async history => {
      const conversation = createConversation()
      for (const [kind, pick] of history) conversation[kind](pick)
      const { versions, sessions, shown } = conversation
      const toRecord = version => {
        const position = sessions.get(version.source).messages.indexOf(version.replaced.id)
        return [version.session, { ...version, after: undefined, format: 1, state: 'done', position, queue: [] }]
      }
      await startAfter(() => writeRecords(Object.fromEntries(versions.map(toRecord).reverse())))

      const imported = (await world.call('conversation', { sessionId: 's0' })).value.versions
      const outline = tree => outlineOf(tree, shown).map(({ version, ...row }) => ({ ...row, id: version.id }))
      expect(outline(new VersionTree(imported, id => sessions.get(id).promptedAt))).toEqual(
        outline(conversation.tree()),
      )
    })
    await fc.assert(holds, { ...SEEDED, numRuns: 40 })
  })

  test.for([
    ['of a newer format', record => ({ ...record, format: 2 })],
    ['with a wrong field', record => ({ ...record, position: 'last' })],
    ['that is no object', () => null],
  ])('with a record %s loses that link only, and every archived session is listed', async ([, damage]) => {
    await startAfter(() => writeRecords({ [second]: damage(link(first, second)), [third]: link(second, third) }))

    expect(await status()).toMatchObject({ skippedRecords: 1, storageProblems: [] })
    expect([(await stateOf(first)).versions, (await stateOf(second)).versions]).toEqual([[], [third]])
    expect((await world.service.listArchived()).value).toMatchObject([{ sessionId: plain }])
  })

  test('takes a pending record that was edited further as done', async () => {
    await startAfter(() =>
      writeRecords({ [second]: { ...link(first, second), state: 'pending' }, [third]: link(second, third) }),
    )

    expect((await stateOf(first)).versions).toEqual([second, third])
  })

  test('skips links that make a loop', async () => {
    await startAfter(() =>
      writeRecords({ a: link('b', 'a'), b: link('a', 'b'), c: link('c', 'c'), [second]: link(first, second) }),
    )

    expect([(await status()).skippedRecords, (await stateOf(first)).versions]).toEqual([3, [second]])
  })

  test('with a file that is not JSON turns editing off and hides no original, until the file is mended', async () => {
    const torn = readFileSync(join(sample('stored-format-1'), 'chat_edit_3.json'), 'utf8').slice(0, -20)
    await startAfter(() => (copyFormat1(), writeFileSync(storage('chat_edit_3.json'), torn)))

    expect(await world.call('plan', { sessionId: first, seq: 0 })).toMatchObject({
      code: 'editing-off',
      detail: expect.stringContaining('chat_edit_3'),
    })
    expect((await world.service.listArchived()).value).toMatchObject([{ sessionId: plain }])
    await world.call('restore', { sessionIds: [plain] })
    expect((await stateOf(first)).rows).toContain(plain)
    expect(readFileSync(storage('chat_edit_3.json'), 'utf8')).toBe(torn)

    copyFormat1()
    await faults.restart()
    expect((await stateOf(first)).versions).toEqual([second, third])
  })
})
