// Files in an edit, in a switch and on the service. The fake DSH's agent writes what a prompt's `write` call says.
import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { textOf } from '../../../src/core/log/content.ts'
import { useFakeWorld } from '../../fakes/plugin.ts'
import { call } from '../../harness/prompts.ts'

const { world, faults } = useFakeWorld({
  prepare(dsh) {
    const { beforeTurn } = dsh
    dsh.beforeTurn = async (session, [message, ...rest]) => {
      const activity = id => ({ sessionId: session.id, id, folder: session.folder, isLocal: Promise.resolve(true) })
      dsh.toolListener?.onMessage(activity(message.id))
      const note = await beforeTurn(session, [message, ...rest])
      const [, input = '{}'] = /\[call write (\{.*\})\]/.exec(textOf(message.content)) ?? []
      for (const [name, text] of Object.entries(JSON.parse(input))) {
        const watcher = await dsh.toolListener?.onCall({
          ...activity(name),
          effect: 'tool',
          signal: new AbortController().signal,
        })
        await watcher?.beforeWrite(join(session.folder, name))
        writeFileSync(join(session.folder, name), text)
        watcher?.end(false)
      }
      return note
    }
  },
})

const write = files => call('write', files)

async function twoTurns() {
  const conversation = await world.sessions.create(write({ a: 'one' }), write({ a: 'two', b: 'two' }))
  const at = name => join(conversation.path, name)
  const { seq } = (await world.sessions.typed(conversation.id)).at(-1)
  const request = { sessionId: conversation.id, seq }
  return {
    ...conversation,
    request,
    put: (name, text) => writeFileSync(at(name), text),
    disk: () => ['a', 'b'].map(name => (existsSync(at(name)) ? readFileSync(at(name), 'utf8') : null)),
    shown: async () =>
      (await world.call('plan', request)).value.files.files.map(({ path, token, selected }) => ({
        path,
        token,
        ticked: selected,
      })),
  }
}

it('leaves files alone by default, and tells the model once which differ, without their content', async () => {
  const { id, disk } = await twoTurns()

  const edited = await world.editAndArrive(id, 1, 'instead')
  await world.sessions.idle(edited.id)
  await world.sessions.say(edited.id, 'next')

  const { note } = await world.request('instead')
  expect(note).toMatch(/added since.*"b"\n.*changed since.*"a"/)
  expect([note.includes('two'), (await world.request('next')).note, disk()]).toEqual([false, undefined, ['two', 'two']])
})

it('restores before the model is asked, and then has nothing to tell it', async () => {
  const { id, disk, shown } = await twoTurns()

  await world.editAndArrive(id, 1, 'instead', { restoreFiles: true, shownFiles: await shown() })

  expect([disk(), (await world.request('instead')).note]).toEqual([['one', null], undefined])
})

it('keeps a hand edit, and tells the model of that file only', async () => {
  const { id, disk, put } = await twoTurns()
  put('a', 'mine')

  await world.editAndArrive(id, 1, 'instead', { restoreFiles: true })

  expect(disk()).toEqual(['mine', null])
  expect((await world.request('instead')).note.match(/"\w+"/g)).toEqual(['"a"'])
})

it.each([
  ['a ticked file has changed', ({ put }, shown) => (put('a', 'mine'), shown)],
  ['a file was not shown', (_, shown) => shown.slice(1)],
])('stops, makes and writes nothing if %s', async (_, spoil) => {
  const conversation = await twoTurns()
  const shownFiles = spoil(conversation, await conversation.shown())
  const before = conversation.disk()
  await world.sessions.prompt(conversation.id, '[hold]')
  const turn = await world.request('[hold]')

  const result = await world.edit(conversation.id, 1, 'instead', { restoreFiles: true, shownFiles })

  expect([result.code, turn.aborted, conversation.disk()]).toEqual(['plan-changed', false, before])
  expect((await world.sessions.rows(conversation)).all).toHaveLength(1)
})

it('restores after stopping its own turn, but not beside one that the edit leaves running', async () => {
  const { id, disk } = await twoTurns()
  await world.sessions.prompt(id, '[hold]')
  await world.request('[hold]')

  expect(await world.edit(id, 1, 'beside', { restoreFiles: true, archive: false })).toMatchObject({
    code: 'files-busy',
  })
  await world.editAndArrive(id, 1, 'instead', { restoreFiles: true })

  expect(disk()).toEqual(['one', null])
})

it('puts the files back as they were if the send fails', async () => {
  const { id, disk } = await twoTurns()
  faults.arm('accept', 'fail')

  expect((await world.edit(id, 1, 'instead', { restoreFiles: true })).ok).toBe(false)

  expect(disk()).toEqual(['two', 'two'])
  expect((await world.call('recordedFiles', { sessionId: id })).value.restores).toEqual([])
})

it.each([
  ['accept', ['two', 'two']],
  ['accepted', ['one', null]],
])('has the files follow the edit after a kill at %s', async (point, expected) => {
  const { id, disk } = await twoTurns()
  faults.arm(point, 'hold')
  void world.edit(id, 1, 'instead', { restoreFiles: true })
  await faults.reached(point)
  expect(disk()).toEqual(['one', null])

  await faults.restart('SIGKILL')
  await world.call('arrived', { sessionId: id })

  expect(disk()).toEqual(expected)
})

it("changes no file on a switch, offers that version's, and restores once for a repeated request", async () => {
  const { id, disk } = await twoTurns()
  const edited = await world.editAndArrive(id, 1, write({ a: 'other' }), { restoreFiles: true })
  await world.sessions.idle(edited.id)
  await world.switchTo(id, edited.id)
  const { plan } = (await world.call('files', { sessionId: id })).value
  expect([disk(), plan.files.map(file => file.path)]).toEqual([
    ['other', null],
    ['a', 'b'],
  ])

  const request = { requestId: 'once', sessionId: id, point: plan.point }
  const answers = [await world.call('restoreFiles', request), await world.call('restoreFiles', request)]

  expect(answers).toEqual(Array(2).fill({ ok: true, value: { restored: ['a', 'b'], kept: [] } }))
  expect(disk()).toEqual(['two', 'two'])
  expect((await world.call('files', { sessionId: id })).value).toMatchObject({
    plan: { files: [] },
    undo: { restore: { id: 'once' } },
  })
})

it('tells the model of a version that the user went back to what another one left', async () => {
  const { id } = await twoTurns()
  const edited = await world.editAndArrive(id, 1, write({ c: 'other' }))
  await world.sessions.idle(edited.id)
  await world.switchTo(id, edited.id)

  await world.sessions.say(id, 'back')

  expect((await world.request('back')).note).toMatch(/added since.*: "c"\n<\/system-reminder>$/)
})

it('offers the files of a version that ran before anything was recorded', async () => {
  await world.configure({ files: { record: 'off' } })
  const { id } = await twoTurns()
  expect(await world.edit(id, 1, 'instead', { restoreFiles: true })).toMatchObject({ code: 'files-off' })
  expect(existsSync(join(world.host.dataFolder(), 'files'))).toBe(false)
  await world.configure({})
  const edited = await world.editAndArrive(id, 1, write({ a: 'other' }))
  await world.sessions.idle(edited.id)

  expect((await world.call('files', { sessionId: id })).value.plan.files).toMatchObject([{ path: 'a', selected: true }])
})

it('lists, restores and undoes through the service, also after a restart', async () => {
  const { id, request, disk } = await twoTurns()
  expect(await world.service.undoRestore(id)).toMatchObject({ code: 'nothing-to-undo' })
  expect((await world.service.changedFiles(request)).value.files).toMatchObject([
    { path: 'a', difference: 'changed' },
    { path: 'b', difference: 'added' },
  ])

  const { sessionId } = (await world.service.edit({ ...request, restoreFiles: true, text: 'instead' })).value
  await world.sessions.idle(sessionId)
  expect(disk()).toEqual(['one', null])
  await faults.restart()

  expect(await world.service.undoRestore(sessionId)).toEqual({ ok: true, value: { restored: ['a', 'b'], kept: [] } })
  expect(disk()).toEqual(['two', 'two'])
})

it('reads and writes no path that only a request names', async () => {
  const { id, put, request, disk } = await twoTurns()
  put('secret', 'mine')
  const { point, files } = (await world.call('plan', request)).value.files

  for (const path of ['secret', '../secret']) {
    const shownFiles = [{ path, token: files[0].token, ticked: true }]
    expect(await world.call('fileDiff', { sessionId: id, point, path })).toMatchObject({ code: 'file-not-recorded' })
    expect(await world.call('restoreFiles', { requestId: path, sessionId: id, point, shownFiles })).toMatchObject({
      code: 'files-changed',
    })
  }
  expect(await world.call('filePlan', { sessionId: id, point: { kind: 'all' } })).toMatchObject({ code: 'bad-request' })
  expect(disk()).toEqual(['two', 'two'])
})

it.each([
  ['a plain chat nothing', 'one', undefined],
  ['an agent', write({ a: 'one' }), expect.stringContaining('By hand')],
])("tells %s of the user's commits", async (_, first, note) => {
  const { id, path } = await world.sessions.create()
  const git = (...args) => execFileSync('git', ['-C', path, '-c', 'user.name=T', '-c', 'user.email=t@t', ...args])
  git('init', '-q')
  for (const prompt of [first, 'two']) await world.sessions.say(id, prompt)
  // Waits for the recorder.
  await world.plan(id, 1)
  git('commit', '--allow-empty', '-m', 'By hand')

  await world.editAndArrive(id, 1, 'instead')

  expect((await world.request('instead')).note).toEqual(note)
})
