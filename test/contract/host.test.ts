// What src/host/dsh/port.ts promises. It runs on each adapter, and on the fake that other tests rely on.
import { existsSync } from 'node:fs'
import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { beforeEach, describe, expect, it } from 'vitest'
import { everQueued, modelHistory, typedMessages } from '../../src/core/log/log.ts'
import { isNote } from '../../src/core/note.ts'
import { useFakeWorld } from '../fakes/plugin.ts'
import { TEXT_MODEL, VISION_MODEL } from '../harness/dsh.ts'
import { png, RED } from '../harness/images.ts'
import { inBackground } from '../harness/prompts.ts'
import { useWorld } from '../harness/world.ts'
import { methodsOf } from './host-methods.ts'

const textsOf = messages => messages.map(({ content }) => content[0].text)
const typedIn = log => textsOf(typedMessages(log))

function useFakePort() {
  const { world } = useFakeWorld()
  let methods
  beforeEach(() => void (methods = methodsOf(world.host)))
  return { world, port: async (method, ...args) => structuredClone((await methods[method](...args)) ?? null) }
}

function useRealPort(line) {
  const row = { id: 'port', name: join(import.meta.dirname, 'host-plugin.ts'), config: { line } }
  const world = useWorld({ line, rows: [{ insert: [row] }] })
  return { world, port: (method, ...args) => world.dsh.call('/port', method, args) }
}

describe.each(['fake', '0.1', '0.2'])('the host port: %s', line => {
  const { world, port } = line === 'fake' ? useFakePort() : useRealPort(line)
  const kindsOfWork = async sessionId => (await port('workOf', sessionId)).map(({ kind }) => kind)
  const branchAt = async (sessionId, index, settings) =>
    port('branch', sessionId, (await world.sessions.typed(sessionId))[index].seq, settings)

  it('is the one chosen, and finds all that it needs', async () => {
    const gaps = line === '0.2' ? ['subagents', 'ratings', 'unloading'] : []
    expect(await port('contract')).toEqual({ line, missing: [], gaps })
  })

  it('reads a whole log, lists the session, and has no log for a session that does not exist', async () => {
    const { id, path } = await world.sessions.create('one', 'two')

    const { events, subagent, folder } = await port('readLog', id)

    expect([typedIn(events), subagent, folder]).toEqual([['one', 'two'], false, path])
    expect(events.map(event => event.seq)).toEqual([...events.keys()])
    expect(await port('prompted', [id, 'session-none'])).toEqual([[id, (await world.sessions.summary(id)).updatedAt]])
    expect(await port('workspaceOf', id)).toBe(path)
    expect(await port('readLog', 'session-none')).toBeNull()
  })

  it("tells the composer's model and plan mode, and which models take images", async () => {
    const { id } = await world.sessions.create('one')
    expect(await port('composerSettings', id)).toMatchObject({
      model: VISION_MODEL,
      planMode: false,
      models: [{ ...VISION_MODEL, defaultEffort: 'high' }, TEXT_MODEL],
    })

    await world.sessions.command(id, '/plan')

    expect((await port('composerSettings', id)).planMode).toBe(true)
    expect([await port('takesImages', VISION_MODEL), await port('takesImages', TEXT_MODEL)]).toEqual([true, false])
  })

  it('stores an upload, and says whether files can be attached', async () => {
    expect(await port('saveUpload', RED)).toMatchObject({ type: 'image', attachment: { name: 'red.png' } })
    expect(await port('whyNot', 'saveUpload', { ...RED, data: btoa('not a picture') })).toEqual(expect.any(String))
    expect(await port('limits')).toMatchObject({ maxImagesPerMessage: 20, files: line === '0.2' })
  })

  it.each([0, 1])('makes an idle branch before message %i, with an empty inbox, in the same workspace', async index => {
    const conversation = await world.sessions.create('one', 'two')

    const branch = await branchAt(conversation.id, index)

    expect(typedIn(branch.log)).toEqual(['one'].slice(0, index))
    expect(branch).toMatchObject({ announced: [branch.id], inbox: [] })
    expect(await port('workOf', branch.id)).toEqual([])
    expect(await port('queueOf', branch.id)).toEqual([])
    expect((await world.sessions.rows(conversation)).all).toContain(branch.id)
  })

  it('gives a branch its model, plan mode, permissions and title, and leaves the default model alone', async () => {
    const { id } = await world.sessions.create('one', 'two')
    await world.sessions.command(id, '/permission read-only')
    await world.dsh.api('session.rename', { sessionId: id, title: 'Renamed' })

    const branch = await branchAt(id, 1, { model: { ...TEXT_MODEL, reasoningEffort: 'low' }, planMode: true })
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

    expect(await kindsOfWork(id)).toEqual(['turn'])

    const { stopped, discarded } = await port('stop', id)

    expect([stopped, textsOf(discarded)]).toEqual([true, ['queued']])
    await expect.poll(() => request.aborted).toBe(true)
    expect([await port('archiveObstacle', id), await port('queueOf', id)]).toEqual([null, []])
    expect(await port('heard')).toMatchObject({
      wakes: expect.arrayContaining([id]),
      idles: expect.arrayContaining([id]),
    })
  })

  it('cancels nothing in a stop whose queue cannot be saved', async () => {
    const { id } = await world.sessions.create()
    await world.sessions.prompt(id, 'one [hold]')
    await world.sessions.prompt(id, 'queued')
    const request = await world.request('one [hold]')

    expect(await port('stopWithFullDisk', id)).toBe('the disk is full')

    expect([request.aborted, textsOf(await port('queueOf', id))]).toEqual([false, ['queued']])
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
    expect(await kindsOfWork(id)).toEqual(['job'])
    world.model.requests.length = 0

    expect((await port('stop', id)).stopped).toBe(true)

    expect([await kindsOfWork(id), world.model.requests]).toEqual([[], []])
  })

  it('spares a job in a stop, and hands it to another session under the same id', async () => {
    const { id } = await world.sessions.create(inBackground('sleep 600'), 'two')
    const [[work], [job]] = [await port('workOf', id), await port('holdingsOf', id)]
    expect([work.name, job]).toMatchObject(['sleep 600', { id: work.id, kind: 'job', isRunning: true, canMove: true }])
    const branch = await branchAt(id, 1)

    expect((await port('stop', id, [job.id])).stopped).toBe(true)
    await port('handOver', job, branch.id)

    expect([await port('workOf', id), await port('workOf', branch.id)]).toEqual([[], [work]])
    await port('stop', branch.id)
    expect(await port('holdingsOf', branch.id)).toEqual([{ ...job, isRunning: false }])
  })

  it('counts a goal that goes on as work, pauses it in a stop, and lets it go on again', async () => {
    const { id } = await world.sessions.create()
    await world.sessions.command(id, '/goal [hold]')
    expect(await port('workOf', id)).toMatchObject([{ kind: 'turn' }, { kind: 'goal', name: '[hold]' }])

    await port('stop', id)
    expect(await kindsOfWork(id)).toEqual([])

    await port('setGoalGoing', id, true)
    expect(await kindsOfWork(id)).toEqual(['turn', 'goal'])
    await port('stop', id)
  })

  it('puts a note in the history just before the prompt, and never in the inbox', async () => {
    const { id } = await world.sessions.create('one')
    await port('noteTurnsOf', id, '<system-reminder>A note.</system-reminder>')

    await world.sessions.say(id, 'two')

    const { events } = await port('readLog', id)
    const [note, prompt] = modelHistory(events).slice(-3)
    expect([isNote(note), ...textsOf([note, prompt])]).toEqual([
      true,
      '<system-reminder>A note.</system-reminder>',
      'two',
    ])
    expect(note.source.kind).toBe(line === '0.2' ? 'plugin:chat-edit' : 'plugin')
    expect([textsOf(everQueued(events)), (await port('heard')).turns.map(textsOf)]).toEqual([['one', 'two'], [['two']]])
  })

  it.skipIf(line === 'fake')('queues a prompt again whose turn was stopped while it waited for a note', async () => {
    const { id } = await world.sessions.create('one')
    await port('holdTurnsOf', id)
    await world.sessions.prompt(id, 'held')
    await expect.poll(async () => (await port('heard')).turns.flatMap(textsOf)).toContain('held')

    await world.dsh.api('session.cancel', { sessionId: id })
    await port('releaseTurns')
    await expect.poll(async () => (await world.sessions.summary(id)).running).toBe(false)

    expect(textsOf(await port('queueOf', id))).toEqual(['held'])
    await port('stop', id)
  })

  it('unloads only an idle session, never on DSH 0.2, and loads it again', async () => {
    const { id } = await world.sessions.create(inBackground('sleep 600'), 'two')
    const branch = await branchAt(id, 1)
    const isLoaded = async sessionId => (await port('loadedIds')).includes(sessionId)

    for (const sessionId of [id, branch.id]) await port('unload', sessionId)
    expect([await isLoaded(id), await isLoaded(branch.id)]).toEqual([true, line === '0.2'])
    expect((await port('readLog', branch.id)).inherited).toBeGreaterThan(0)

    await port('load', branch.id)
    expect(await isLoaded(branch.id)).toBe(true)
    await port('stop', id)
  })

  it('has accepted a message when a send resolves, and has it in the transcript when that has begun', async () => {
    const branch = await branchAt((await world.sessions.create('one')).id, 0)

    const { accepted, begun } = await port('send', branch.id, 'two')

    expect([textsOf(everQueued(accepted)).at(-1), typedIn(begun)]).toEqual(['two', ['two']])
  })

  it('keeps the queue, and runs none of it, when the user stops a turn', async () => {
    const { id } = await world.sessions.create()
    await world.sessions.prompt(id, 'one [hold]')
    await world.request('one [hold]')
    await world.sessions.prompt(id, 'queued')

    await world.dsh.api('session.cancel', { sessionId: id })
    await world.sessions.idle(id)

    expect([await kindsOfWork(id), textsOf(await port('queueOf', id))]).toEqual([['turn'], ['queued']])
  })

  it('rejects a mention of a session that does not exist, and of no other', async () => {
    const { id } = await world.sessions.create('one')
    const mention = sessionId =>
      `see @[It](dsh-session:${Buffer.from(JSON.stringify(sessionId)).toString('base64url')})`

    expect(await port('whyNot', 'checkMentions', mention(id))).toBeNull()
    for (const text of [mention('session-none'), 'dsh-session:nonsense'])
      expect(await port('whyNot', 'checkMentions', text)).toContain('does not exist')
  })

  it('renames a session, and keeps its own data in the home', async () => {
    const { id } = await world.sessions.create('one')

    await port('rename', id, 'Renamed')

    expect((await world.sessions.history(id)).projections.values.title).toBe('Renamed')
    expect(await port('dataFolder')).toBe(join(world.dsh.home, 'data', 'chat-edit'))
    expect(await port('patchFile')).toBe(join(world.dsh.home, 'profiles', 'web', 'cordis.patch.yml'))
  })

  it("lets the user's name follow a switch", async () => {
    const { id: first } = await world.sessions.create('one')
    const second = await world.editAndArrive(first, 0, 'two')
    await world.dsh.api('session.rename', { sessionId: second.id, title: 'Newer' })

    await world.switchTo(first, second.id)

    expect((await world.sessions.history(first)).projections.values.title).toBe('Newer')
  })

  it('reads a storage domain, finds a missing one empty, and rejects a torn one, writing nothing', async () => {
    const whole = JSON.stringify({ unit: { name: 'whole', version: 1 }, global: null, tables: { some: { key: 1 } } })
    const path = name => join(world.dsh.home, 'storages', `${name}.json`)
    await mkdir(dirname(path('')), { recursive: true })
    await Promise.all([writeFile(path('whole'), whole), writeFile(path('torn'), whole.slice(0, -9))])

    expect([await port('records', 'whole', 'some'), await port('records', 'missing', 'some')]).toEqual([
      [['key', 1]],
      [],
    ])
    expect(await port('whyNot', 'readStorage', 'torn', ['some'])).toContain('JSON')
    expect([existsSync(path('missing')), await readFile(path('torn'), 'utf8')]).toEqual([false, whole.slice(0, -9)])
  })

  // The fake decodes no image and counts no mentions.
  if (line !== 'fake')
    it("holds an image to DSH's largest size, and a message to its most mentions", async () => {
      const mentions = [1, 2, 3, 4].map(number => `dsh-session:number${number}`).join(' ')

      expect(await port('whyNot', 'saveUpload', png('wide.png', [0, 0, 0], 2001))).toEqual(expect.any(String))
      expect(await port('whyNot', 'checkMentions', mentions)).toContain('at most 3')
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
