// What src/host/dsh/port.ts promises. It runs once for each adapter.
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { isTyped } from '../../src/core/log/log.ts'
import { TEXT_MODEL, VISION_MODEL } from '../harness/dsh.ts'
import { RED } from '../harness/images.ts'
import { useWorld } from '../harness/world.ts'

const textsOf = messages => messages.map(({ content }) => content[0].text)
const typedIn = log => textsOf(log.filter(isTyped).map(event => event.data))
const inBackground = command =>
  `[call bash ${JSON.stringify({ command, description: 'wait', run_in_background: true })}]`

describe.each(['0.1', '0.2'])('the adapter for DSH %s', line => {
  const row = { id: 'port', name: join(import.meta.dirname, 'port-plugin.ts'), config: { line } }
  const world = useWorld({ line, rows: [{ insert: [row] }] })
  const port = (method, ...args) => world.dsh.call('/port', method, args)
  const branchAt = async (sessionId, index, settings) =>
    port('branch', sessionId, (await world.sessions.typed(sessionId))[index].seq, settings)

  it('is the one chosen, and finds all that it needs', async () => {
    expect(await port('contract')).toEqual({ line, missing: [] })
  })

  it('reads a whole log, lists the session, and has no log for a session that does not exist', async () => {
    const { id } = await world.sessions.create('one', 'two')

    const { events, subagent } = await port('readLog', id)

    expect([typedIn(events), subagent]).toEqual([['one', 'two'], false])
    expect(events.map(event => event.seq)).toEqual([...events.keys()])
    expect(await port('listSessions')).toContainEqual({ id, promptedAt: (await world.sessions.summary(id)).updatedAt })
    expect(await port('readLog', 'session-none')).toBeNull()
  })

  it("tells the composer's model and plan mode, and which models take images", async () => {
    const { id } = await world.sessions.create('one')
    expect(await port('composerSettings', id)).toMatchObject({
      model: VISION_MODEL,
      plan: false,
      models: [{ ...VISION_MODEL, defaultEffort: 'high' }, TEXT_MODEL],
    })

    await world.sessions.command(id, '/plan')

    expect((await port('composerSettings', id)).plan).toBe(true)
    expect([await port('takesImages', VISION_MODEL), await port('takesImages', TEXT_MODEL)]).toEqual([true, false])
  })

  it('stores an upload, and says whether files can be attached', async () => {
    expect(await port('saveUploads', [RED])).toMatchObject([{ type: 'image', attachment: { name: 'red.png' } }])
    expect(await port('limits')).toMatchObject({ maxImagesPerMessage: 20, files: line === '0.2' })
  })

  it.each([0, 1])('makes an idle branch before message %i, with an empty inbox, in the same workspace', async index => {
    const conversation = await world.sessions.create('one', 'two')

    const branch = await branchAt(conversation.id, index)

    expect(typedIn(branch.log)).toEqual(['one'].slice(0, index))
    expect(branch).toMatchObject({ announced: [branch.id], inbox: [] })
    expect(await port('isWorking', branch.id)).toBe(false)
    expect(await port('queueOf', branch.id)).toEqual([])
    expect((await world.sessions.rows(conversation)).all).toContain(branch.id)
  })

  it('gives a branch its model, plan mode, permissions and title, and leaves the default model alone', async () => {
    const { id } = await world.sessions.create('one', 'two')
    await world.sessions.command(id, '/permission read-only')
    await world.dsh.api('session.rename', { sessionId: id, title: 'Renamed' })

    const branch = await branchAt(id, 1, { model: { ...TEXT_MODEL, reasoningEffort: 'low' }, plan: true })
    await port('send', branch.id, 'changed')

    expect(await world.request('changed')).toMatchObject({
      prompts: ['one', 'changed'],
      body: { model: TEXT_MODEL.model, reasoning_effort: 'low' },
    })
    expect((await world.sessions.history(branch.id)).projections.values).toMatchObject({
      plan: { active: true },
      permissions: { currentValue: 'read-only' },
      title: 'Renamed',
    })
    await world.sessions.create('elsewhere')
    expect((await world.request('elsewhere')).body.model).toBe(VISION_MODEL.model)
  })

  it('counts a turn as work that bars archiving, and on a stop reports the queue that it discards', async () => {
    const { id } = await world.sessions.create()
    await world.sessions.prompt(id, 'one [hold]')
    const request = await world.request('one [hold]')
    await world.sessions.prompt(id, 'queued')
    expect([await port('archiveObstacle', id), textsOf(await port('queueOf', id))]).toEqual(['working', ['queued']])

    const { stopped, discarded } = await port('stop', id)

    expect([stopped, textsOf(discarded)]).toEqual([true, ['queued']])
    await expect.poll(() => request.aborted).toBe(true)
    expect([await port('archiveObstacle', id), await port('queueOf', id)]).toEqual([null, []])
    expect((await port('heard')).wakes).toContain(id)
  })

  it.each(['[silent]', '[hold]'])('ends in the log a turn that it stops, with %s', async tag => {
    const { id } = await world.sessions.create()
    await world.sessions.prompt(id, `one ${tag}`)
    await world.request(`one ${tag}`)

    await port('stop', id)

    const ends = (await world.sessions.events(id)).filter(event => event.type === 'turn/end')
    expect(ends.map(({ data }) => data.reason)).toEqual([{ kind: 'aborted', reason: { kind: 'user' } }])
  })

  it('counts a background job as work, and stops it without waking its owner', async () => {
    const { id } = await world.sessions.create(inBackground('sleep 600'))
    expect(await port('isWorking', id)).toBe(true)
    world.model.requests.length = 0

    expect((await port('stop', id)).stopped).toBe(true)

    expect([await port('isWorking', id), world.model.requests]).toEqual([false, []])
  })

  it("carries the user's newest title on a switch, but not from or to a version that keeps its row", async () => {
    const { id: first } = await world.sessions.create('one')
    const second = (await world.edit(first, 0, 'two')).value.sessionId
    await world.sessions.idle(second)
    const rename = (sessionId, title) => world.dsh.api('session.rename', { sessionId, title })
    async function titleAfterSwitch(from, sessionId, archive) {
      await world.switchTo(sessionId, from, archive)
      return (await world.sessions.history(sessionId)).projections.values.title
    }

    await rename(first, 'Older')
    await rename(second, 'Newer')

    expect(await titleAfterSwitch(second, first, false)).toBe('Older')
    expect(await titleAfterSwitch(first, second)).toBe('Newer')
    expect(await titleAfterSwitch(second, first)).toBe('Newer')
    await world.call('restore', { sessionIds: [second] })
    await rename(first, 'Newest')
    expect(await titleAfterSwitch(first, second)).toBe('Newer')
  })

  it('archives and unarchives, and tells of each change', async () => {
    const conversation = await world.sessions.create('one')
    const changes = async () => (await port('heard')).archiveChanges
    const before = await changes()

    await port('archive', conversation.id)
    expect(await port('archivedIds')).toContain(conversation.id)
    expect((await world.sessions.rows(conversation)).visible).toEqual([])
    await port('unarchive', conversation.id)

    expect((await world.sessions.rows(conversation)).visible).toEqual([conversation.id])
    await expect.poll(changes).toBe(before + 2)
  })
})
