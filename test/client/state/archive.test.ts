import { createRoot } from 'solid-js'
import { expect, it, onTestFinished } from 'vitest'
import { createArchive } from '../../../src/client/state/archive.ts'
import { failure } from '../../../src/core/failure.ts'
import { useTabs } from './tabs.ts'

const { world, open, versions, rows } = useTabs()

const archiveIn = tab => createRoot(dispose => (onTestFinished(dispose), createArchive(tab)))

it("lists the user's own archived sessions too, and restores them one by one but never with all", async () => {
  const [{ conversation, ids }, own] = [await versions('v1', 'v2'), await world.sessions.create('mine')]
  await world.dsh.api('workspace.archiveSession', { sessionId: own.id })
  const archive = archiveIn(await open(ids.v2))
  const listed = () => archive.shown().map(({ sessionId, isOurs }) => [sessionId, isOurs])
  await expect.poll(listed).toEqual([
    [ids.v1, true],
    [own.id, false],
  ])

  await archive.restore()
  expect([listed(), (await rows(conversation)).length]).toEqual([[[own.id, false]], 2])

  await archive.restore(archive.shown()[0])
  expect([listed(), await rows(own)]).toEqual([[], [own.id]])
})

it('has the error alone when the list cannot be had: no empty list, no restore and no word of success', async () => {
  const { ids } = await versions('v1', 'v2')
  const tab = await open(ids.v2)
  tab.route('listArchived', async () => failure('http-error', '403'))
  const archive = archiveIn(tab)

  await expect.poll(() => archive.problem()?.code).toBe('http-error')

  expect([archive.all(), await archive.restore(), tab.notices.announced()]).toEqual([undefined, false, undefined])
  expect(tab.asked).not.toContain('restore')
})
