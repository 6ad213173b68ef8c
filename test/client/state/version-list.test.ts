import { createRoot } from 'solid-js'
import { expect, it, onTestFinished } from 'vitest'
import { createVersionList } from '../../../src/client/state/version-list.ts'
import { useTabs } from './tabs.ts'

const { world, open, versions } = useTabs()

function listIn(tab) {
  const list = createRoot(dispose => (onTestFinished(dispose), createVersionList(tab, tab.page.shown())))
  const rows = () => (list.found() ?? list.all()).map(row => `${row.version.excerpt} ${row.number}/${row.of}`)
  const version = text => list.all().find(row => row.version.excerpt === text).version
  return { list, rows, version }
}

it('hides a version from the arrows and the tree of every tab, keeps its own edits in reach, and undoes that', async () => {
  const { ids } = await versions('a', 'b', 'c')
  await world.sessions.say(ids.b, 'x')
  await world.editAndArrive(ids.b, 1, 'y')
  await world.switchTo(ids.c, ids.b)
  const [tab, other] = [await open(ids.c), await open(ids.c)]
  const { list, rows, version } = listIn(tab)

  list.setHidden(version('b'), true)

  await expect.poll(rows).toEqual(['a 1/2', 'c 2/2', 'x 1/2', 'y 2/2'])
  await expect.poll(() => other.conversation.treeOf(ids.c).versionsOf(version('c').id)).toHaveLength(2)
  await expect.poll(tab.told).toEqual(['versionHidden'])
  tab.notices.shown()[0].undo()
  await expect.poll(rows).toEqual(['a 1/3', 'b 2/3', 'x 1/2', 'y 2/2', 'c 3/3'])
})

it('goes to the version before when the one on screen is hidden', async () => {
  const { ids } = await versions('a', 'b', 'c')
  const tab = await open(ids.c)
  const { list, version } = listIn(tab)

  list.setHidden(version('c'), true)

  expect(await tab.restsOn('b')).toBe(ids.b)
})

it('shows the replaced words of an original, and for a retry the words of the version that it repeats', async () => {
  const [tabs, spaces] = ['tabs', 'spaces'].map(end => `${'word '.repeat(40)}${end}`)
  let { id } = await world.sessions.create(tabs)
  for (const text of [tabs, spaces, spaces, spaces, `${spaces} only`]) ({ id } = await world.editAndArrive(id, 0, text))
  const { list } = listIn(await open(id))

  await expect
    .poll(() => list.all().map(({ version }) => list.snippetOf(version).at(-1).text))
    .toEqual(['tabs', 'tabs', 'spaces', 'spaces', 'spaces', ' only'])
})

it('asks again until the host has read every version', async () => {
  const { ids } = await versions(`${'word '.repeat(40)}needle`, 'b')
  const tab = await open(ids.b)
  let unread = 3
  tab.route('search', async send => (--unread > 0 ? { ok: true, value: { ids: [], snippets: {}, unread } } : send()))
  const { list, rows } = listIn(tab)

  list.search('needle')

  await expect.poll(rows).toEqual([expect.stringMatching(/^word.* 1\/2$/)])
  expect(list.snippetOf(list.found()[0].version).at(-1)).toEqual({ kind: 'found', text: 'needle' })
  list.search('')
  await expect.poll(rows).toHaveLength(2)
})
