import { expect, it } from 'vitest'
import { until } from '../../harness/sessions.ts'
import { dropAnswer, hurry, useTabs } from './tabs.ts'

const { world, open, versions } = useTabs()

const count = tab => tab.conversation.known()?.versions.length

it('hears of a version that was made elsewhere, and asks nothing about another conversation', async () => {
  const [{ ids }, other] = [await versions('v1'), await world.sessions.create('elsewhere')]
  const tab = await open(ids.v1)

  await world.editAndArrive(other.id, 0, 'changed')
  expect(tab.asked).toEqual(['status', 'conversation'])
  await world.edit(ids.v1, 0, 'v2', { archive: false })

  await expect.poll(() => count(tab)).toBe(1)
})

it('hears of a switch that was set in another tab', async () => {
  const { ids } = await versions('v1')
  const [tab, other] = [await open(ids.v1), await open(ids.v1)]

  await other.settings.setPreference('stopActivity', false)

  await expect.poll(() => tab.settings.status().overrides).toEqual({ stopActivity: false })
})

it.each([
  ['the user turns to it', tab => tab.page.user.focus()],
  ['it is connected again', tab => tab.page.setOnline(true)],
])('catches up on what it was not told when %s', async (_, act) => {
  const { ids } = await versions('v1')
  const tab = await open(ids.v1)
  tab.page.setOnline(false)
  await world.edit(ids.v1, 0, 'v2', { archive: false })
  expect(count(tab)).toBe(0)

  act(tab)

  await expect.poll(() => count(tab)).toBe(1)
})

it.each(['an earlier revision', 'the conversation that the user has left'])(
  'ignores a slow reply about %s',
  async what => {
    const [{ ids }, other] = [await versions('v1'), await versions('a', 'b')]
    const tab = await open(ids.v1)
    const late = Promise.withResolvers()
    tab.beforeAnswer('conversation', () => late.promise)
    const slow = tab.conversation.load(ids.v1)

    if (what === 'an earlier revision') await world.edit(ids.v1, 0, 'v2', { archive: false })
    else await tab.page.user.click(other.ids.b)
    await until(() => count(tab) === 1)
    late.resolve()

    expect([(await slow).value.versions, count(tab)]).toEqual([[], 1])
  },
)

it('recovers by itself from a long outage', async () => {
  hurry()
  const { ids } = await versions('v1', 'v2')
  const tab = await open(ids.v2, { routes: { conversation: dropAnswer } })
  await until(() => tab.asked.length > 10)
  expect(count(tab)).toBeUndefined()

  tab.route('conversation', undefined)

  await expect.poll(() => count(tab)).toBe(1)
})
