// A home that the first release really wrote, on the real DSH.
import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { projectRoot } from '../../harness/dsh.ts'
import { installReleasedHome, RELEASED, RELEASED_FOLDER } from '../../harness/released.ts'
import { questionsAbout } from '../../harness/shortcuts.ts'
import { useWorld } from '../../harness/world.ts'

const world = useWorld({ install: dsh => Promise.all([installReleasedHome(dsh), dsh.plugin('add', projectRoot)]) })

const { trip, kept, hidden, queue, cutShort, sent } = RELEASED
const stateOf = conversation => questionsAbout(world).stateOf({ ...conversation, id: conversation.original.id })
const read = async ({ id }) => (await world.call('conversation', { sessionId: id })).value
const ids = (...sessions) => sessions.map(({ id }) => id)
const textsOf = conversation => conversation.queued.map(({ text }) => text)

test('has its versions, heads, marks, settings and queues', async () => {
  await expect
    .poll(() => world.call('status').catch(() => {}))
    .toMatchObject({ value: { overrides: RELEASED.preferences, storageProblems: [], skippedRecords: 0 } })

  expect(await stateOf(trip)).toMatchObject({ versions: ids(trip.edit, trip.editOfEdit, trip.earlierEdit) })
  expect(await read(trip.original)).toMatchObject({ head: trip.earlierEdit.id, destination: trip.earlierEdit.id })
  expect(await stateOf(queue)).toEqual({ versions: ids(queue.edit), rows: ids(queue.edit), handedBack: textsOf(queue) })
  expect((await read(queue.edit)).handbacks[1].content[0]).toMatchObject({ attachment: { name: 'green.png' } })
  expect((await world.call('listArchived', {})).value).toContainEqual(
    expect.objectContaining({ sessionId: hidden.original.id, isOurs: true }),
  )
  await world.switchTo(kept.edit.id, kept.original.id)
  expect((await stateOf(kept)).rows).toEqual(ids(kept.original, kept.edit).toSorted())
})

test('finishes the pending edit that was sent, and undoes the one that was not', async () => {
  await expect.poll(() => stateOf(sent)).toMatchObject({ versions: ids(sent.edit), rows: ids(sent.edit) })
  await expect
    .poll(() => stateOf(cutShort))
    .toEqual({ versions: [], rows: ids(cutShort.original), handedBack: textsOf(cutShort) })
})

test('goes on from an imported version, and leaves the old files as they were', async () => {
  await world.switchTo(trip.editOfEdit.id, trip.earlierEdit.id)
  const { id } = await world.editAndArrive(trip.editOfEdit.id, 1, 'Make it a week')

  expect((await world.request('Make it a week')).prompts).toEqual([trip.original.prompts[0], 'Make it a week'])
  expect((await stateOf(trip)).rows).toEqual([id])
  const filesIn = home =>
    globSync(join(home, 'storages/chat_edit*'))
      .toSorted()
      .map(file => readFileSync(file, 'utf8'))
  expect(filesIn(world.dsh.home)).toEqual(filesIn(join(RELEASED_FOLDER, 'home')))
})
