import { describe, expect, it } from 'vitest'
import { useFakeWorld } from '../../fakes/plugin.ts'
import { inBackground } from '../../harness/prompts.ts'

const { world, faults } = useFakeWorld()
const jobsIn = id => world.host.workOf(id).flatMap(({ kind, name }) => (kind === 'job' ? name : []))
const idOfJob = (session, index = 0) => world.host.holdingsOf(session)[index].id
const noteBefore = async prompt => (await world.request(prompt)).note
const twoJobs = () => world.sessions.create(inBackground('server'), 'two', inBackground('tests'))

describe('a background job', () => {
  it('goes to the new version if a kept turn started it, and else is named in the plan and stopped', async () => {
    const conversation = await twoJobs()
    const { work, turns } = await world.plan(conversation.id, 1)
    expect([work, turns]).toMatchObject([[{ kind: 'job', name: 'tests' }], 2])

    const { id } = await world.editAndArrive(conversation.id, 1, 'changed', { shown: work.map(each => each.id) })

    expect([jobsIn(conversation.id), jobsIn(id)]).toEqual([[], ['server']])
    expect([(await faults.stateOf(conversation)).rows, await noteBefore('changed')]).toEqual([[id], undefined])
  })

  it('goes there also when nothing is stopped, and the other job keeps the old row', async () => {
    await world.configure({ stopActivity: false })
    const conversation = await twoJobs()

    const { id } = await world.editAndArrive(conversation.id, 1, 'changed')

    expect([jobsIn(conversation.id), jobsIn(id)]).toEqual([['tests'], ['server']])
    expect((await faults.stateOf(conversation)).rows).toEqual([conversation.id, id].toSorted())
  })

  it('follows later edits and switches, to an unloaded version too, and keeps no row', async () => {
    const conversation = await world.sessions.create(inBackground('server'), 'two')
    const versions = [conversation.id]
    for (const text of ['a', 'b', 'c', 'd']) versions.push((await faults.editAndArrive(versions.at(-1), text)).id)
    expect(world.host.loadedIds()).not.toContain(versions[1])

    await world.switchTo(versions[1], versions[4])

    expect(versions.map(jobsIn)).toEqual([[], ['server'], [], [], []])
    expect((await faults.stateOf(conversation)).rows).toEqual([versions[1]])
  })

  it('stays on a switch to a version that did not start it', async () => {
    const conversation = await world.sessions.create('one')
    const { id } = await faults.editAndArrive(conversation.id, inBackground('server'))
    await world.sessions.idle(id)

    await world.switchTo(conversation.id, id)

    expect([jobsIn(conversation.id), jobsIn(id)]).toEqual([[], ['server']])
  })

  it('is not taken from a turn that the user only looks away from, until that has ended', async () => {
    const conversation = await world.sessions.create(inBackground('server'), 'two')
    const { id } = await faults.editAndArrive(conversation.id, '[hold]')

    await world.switchTo(conversation.id, id)
    expect(jobsIn(id)).toEqual(['server'])
    world.model.release()

    await expect.poll(async () => (await faults.stateOf(conversation)).rows).toEqual([conversation.id])
    expect(jobsIn(conversation.id)).toEqual(['server'])
  })

  it('goes to a version that kept its row when the user writes there', async () => {
    const conversation = await world.sessions.create(inBackground('server'), 'two')
    await faults.editAndArrive(conversation.id, 'changed', { archive: false })

    await world.sessions.say(conversation.id, 'three')

    expect([jobsIn(conversation.id), await noteBefore('three')]).toEqual([['server'], undefined])
  })

  it('goes back to the original if the edit fails', async () => {
    const { id } = await world.sessions.create(inBackground('server'), 'two')
    faults.arm('accept', 'fail')

    expect((await world.edit(id, 1, 'changed')).ok).toBe(false)

    expect(jobsIn(id)).toEqual(['server'])
  })

  it('is named, stopped and told of where DSH cannot hand it over', async () => {
    world.dsh.canHandOverJobs = false
    const { id } = await world.sessions.create(inBackground('server'), 'two')
    expect((await world.plan(id, 1)).work).toMatchObject([{ name: 'server' }])

    await world.editAndArrive(id, 1, 'changed')

    expect(await noteBefore('changed')).toContain(`no longer run, and their output is gone: "${idOfJob(id)}"`)
  })
})

describe('the note', () => {
  it('tells once of a job that ended during the replaced turns, and a retry tells it again', async () => {
    const conversation = await world.sessions.create(inBackground('server'), 'two')
    const job = idOfJob(conversation.id)
    world.dsh.session(conversation.id).endJob(job)
    await world.sessions.idle(conversation.id)

    const { id } = await faults.editAndArrive(conversation.id, 'changed')
    await world.sessions.say(id, 'next')
    await world.editAndArrive(id, 1, 'again')

    expect(await noteBefore('changed')).toContain(
      `have ended, and job_output leaves out what another version has already had of their output: "${job}"`,
    )
    expect([await noteBefore('next'), await noteBefore('again')]).toEqual([undefined, await noteBefore('changed')])
  })

  it("does not repeat DSH's own notice of an end", async () => {
    const conversation = await world.sessions.create(inBackground('server'), 'two')
    const { id } = await faults.editAndArrive(conversation.id, 'changed')

    world.dsh.session(id).endJob(idOfJob(id))
    await world.sessions.say(id, 'next')

    expect(world.model.requests.filter(request => request.note)).toEqual([])
  })

  it('precedes the first prompt in a version that the user went back to, also after a restart', async () => {
    const conversation = await twoJobs()
    const jobs = [idOfJob(conversation.id), idOfJob(conversation.id, 1)]
    const { id } = await world.editAndArrive(conversation.id, 1, 'changed')
    await world.switchTo(conversation.id, id)
    await faults.restart()

    await world.sessions.say(conversation.id, 'back')

    expect(await noteBefore('back')).toContain(`gone: "${jobs[0]}", "${jobs[1]}"`)
  })

  it('says that a job runs on where it was neither stopped nor handed over', async () => {
    world.dsh.canHandOverJobs = false
    const { id } = await world.sessions.create(inBackground('server'), 'two')

    await faults.editAndArrive(id, 'changed', { archive: false })

    expect(await noteBefore('changed')).toContain('still run, but cannot be read or stopped from here')
  })

  it('is left out with tellModel off, and in a conversation that was never edited', async () => {
    const [edited, plain] = [await twoJobs(), await twoJobs()]
    await faults.restart()
    await world.sessions.say(plain.id, 'plain')
    await world.configure({ tellModel: false })

    await faults.editAndArrive(edited.id, 'changed')

    expect([await noteBefore('plain'), await noteBefore('changed')]).toEqual([undefined, undefined])
  })
})
