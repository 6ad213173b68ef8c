import { describe, expect, it } from 'vitest'
import { useFakeWorld } from '../../fakes/plugin.ts'
import { call } from '../../harness/prompts.ts'

const { world, faults } = useFakeWorld()
const goalIn = id => [world.dsh.session(id).goal?.phase, world.dsh.session(id).isGoalArmed]

describe('a goal', () => {
  async function withGoal() {
    const { id } = await world.sessions.create('one')
    await world.sessions.command(id, '/goal ship')
    await world.sessions.say(id, 'two')
    return id
  }

  it.each([true, false])('goes on in the new version alone, with archive: %s', async archive => {
    const source = await withGoal()
    expect(await world.plan(source, 1)).toMatchObject({ goal: 'ship', work: [{ kind: 'turn' }] })

    const { id } = await faults.editAndArrive(source, 'changed', { archive })

    expect([...goalIn(source), ...goalIn(id)]).toEqual(['paused', false, 'active', true])
  })

  it('is named in the plan and stopped if it was set after the message', async () => {
    const source = await withGoal()
    const { goal, work } = await world.plan(source, 0)
    expect([goal, work]).toMatchObject([undefined, [{ kind: 'turn' }, { kind: 'goal', name: 'ship' }]])

    const { id } = await world.editAndArrive(source, 0, 'changed')

    expect([...goalIn(source), ...goalIn(id)]).toEqual(['paused', false, undefined, false])
  })

  it('is paused in the new version if the user has paused it since', async () => {
    const source = await withGoal()
    world.dsh.session(source).setGoal({ phase: 'paused' })

    expect(goalIn((await faults.editAndArrive(source, 'changed')).id)).toEqual(['paused', false])
  })

  it('goes on in the original if an edit that stops nothing fails', async () => {
    const source = await withGoal()
    faults.arm('accept', 'fail')

    expect((await world.edit(source, 1, 'changed', { archive: false })).ok).toBe(false)

    expect(goalIn(source)).toEqual(['active', true])
  })
})

it('names to the user and the model the reminders that stay behind, and not in the version that has them', async () => {
  const source = (await world.sessions.create(call('schedule_create', {}), 'two')).id
  world.dsh.scheduled.add(source)
  expect((await world.plan(source, 1)).leftBehind).toEqual([{ kind: 'schedule', name: '' }])

  const { id } = await faults.editAndArrive(source, 'changed')
  expect((await world.plan(id, 1)).leftBehind).toEqual([])
  await world.switchTo(source, id)
  await world.sessions.say(source, 'back')

  expect((await world.request('changed')).note).toContain('will not arrive here')
  expect((await world.request('back')).note).toBeUndefined()
})

it('names reminders in the plan only while one is due, whichever turn set it', async () => {
  const { id } = await world.sessions.create(call('schedule_create', {}), 'two')
  expect((await world.plan(id, 1)).leftBehind).toEqual([])

  world.dsh.scheduled.add(id)

  expect((await world.plan(id, 0)).leftBehind).toMatchObject([{ kind: 'schedule' }])
})

it.each(['reads', 'ratings'])('lets the edit stand and its turn run when passing on the %s fails', async point => {
  const { id } = await world.sessions.create('one', 'two')
  faults.arm(point, 'fail')

  await faults.editAndArrive(id, 'changed')

  await faults.reached(point)
  expect(faults.sent('changed')).toEqual([['one', 'changed']])
})

it('gives the note even if passing on the reads fails', async () => {
  const { id } = await world.sessions.create(call('schedule_create', {}), 'two')
  faults.arm('reads', 'fail')

  await faults.editAndArrive(id, 'changed')

  await faults.reached('reads')
  expect((await world.request('changed')).note).toContain('will not arrive here')
})

it('unloads the branch of an edit that failed', async () => {
  const { id } = await world.sessions.create('one')
  faults.arm('accept', 'fail')

  await world.edit(id, 0, 'changed')

  expect([world.dsh.sessions.size, world.host.loadedIds()]).toEqual([2, [id]])
})

it('keeps loaded only the first session, the versions with a row, and two more', async () => {
  const versions = [(await world.sessions.create('one')).id]
  for (const archive of [true, false, true, true, true, true, true])
    versions.push((await faults.editAndArrive(versions.at(-1), `edit ${versions.length}`, { archive })).id)

  expect(world.host.loadedIds().map(id => versions.indexOf(id))).toEqual([0, 1, 5, 6, 7])
})

it('keeps loaded an archived version that has a schedule', async () => {
  const versions = [(await world.sessions.create('one')).id]
  const edit = async () => versions.push((await faults.editAndArrive(versions.at(-1), `edit ${versions.length}`)).id)
  for (let edits = 0; edits < 2; edits++) await edit()
  world.dsh.scheduled.add(versions[1])

  for (let edits = 0; edits < 3; edits++) await edit()

  expect(world.host.loadedIds().map(id => versions.indexOf(id))).toEqual([0, 1, 3, 4, 5])
})
