// What only a real process shows: a kill, a reload, and the files that DSH leaves.
import { glob, readFile, rename, rm, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { useFaultyWorld } from '../../fixtures/faults.ts'
import { expectWhole } from '../../harness/expect-whole.ts'
import { until } from '../../harness/sessions.ts'
import { drawSteps, Walk, WRITE } from '../../harness/walk.ts'

const setting = useFaultyWorld()
const { world, faults } = setting

async function filesIn(cwd, pattern) {
  const files = new Map()
  for await (const path of glob(pattern, { cwd })) {
    const info = await stat(join(cwd, path))
    if (info.isFile()) files.set(path, { bytes: await readFile(join(cwd, path)), changed: info.mtimeMs })
  }
  return files
}

const readLogs = () => filesIn(world.dsh.home, 'sessions/**/session.jsonl*')

/** An edit that would stop a turn and a queue, on its way to a point. */
async function editUpTo(point, action) {
  const conversation = await faults.busyConversation()
  // What DSH has not written yet is DSH's to lose.
  await faults.tell('flush', { sessionId: conversation.id })
  const request = await faults.editRequest(conversation.id)
  await faults.arm(point, action)
  const answer = world.call('edit', request).catch(() => 'no answer')
  if (action === 'hold') await faults.reached(point)
  return { conversation, request, answer }
}

test('after a kill, an edit that was not accepted leaves only the original and its queue, and one that was is handed back', async () => {
  // One conversation waits at each point, so that one kill serves for all.
  const accepted = await editUpTo('send', 'hold')
  const { sessionId } = (await accepted.answer).value
  const cutShort = []
  for (const point of ['branch', 'attach', 'verify']) cutShort.push(await editUpTo(point, 'hold'))
  cutShort.push(await editUpTo('stop', 'kill'))
  expect(await cutShort.at(-1).answer).toBe('no answer')
  await faults.restart('SIGKILL')

  for (const { conversation, request } of cutShort) {
    // Before any request to the plugin, so it is the start-up that clears the row.
    await expect.poll(async () => (await world.sessions.rows(conversation)).visible).toEqual([conversation.id])
    await world.dsh.api('session.models', { sessionId: conversation.id })
    const { versions, handedBack } = await faults.stateOf(conversation)
    expect([versions, ...(await faults.queue(conversation.id)), ...handedBack]).toEqual([[], 'queued'])
    await expectWhole(setting, conversation, request, await world.call('edit', request))
  }

  const state = await faults.stateOf(accepted.conversation)
  expect(state).toMatchObject({ versions: [sessionId], handedBack: ['queued', accepted.request.text] })
  expect(state.rows).toContain(sessionId)
})

test('a config reload lets an edit under way finish, and leaves a running branch running', async () => {
  const version = await faults.editAndArrive((await world.sessions.create('one')).id, '[hold] edited')
  const turn = await world.request('[hold] edited')
  const { conversation, request, answer } = await editUpTo('branch', 'hold')
  const reloaded = world.configure({ editor: { doubleClick: false } })
  await until(async () => !(await faults.isServing()))
  await faults.release('branch')
  await reloaded

  expect((await world.call('status')).value.storageProblems).toEqual([])
  await expectWhole(setting, conversation, request, await answer)
  world.model.release()
  await world.sessions.idle(version.id)
  const end = (await world.sessions.events(version.id)).findLast(({ type }) => type === 'turn/end')
  expect([turn.aborted, end.data.reason.kind]).toEqual([false, 'completed'])
})

test('a branch whose log cannot be written stops nothing, and leaves no row once that is mended', async () => {
  const conversation = await faults.busyConversation()
  const request = await faults.editRequest(conversation.id)
  await faults.tell('flush', { sessionId: conversation.id })
  // A file in the place of a folder stops root too.
  const folder = join(world.dsh.home, 'sessions')
  await rename(folder, `${folder}.away`)
  await writeFile(folder, '')
  const answer = await world
    .call('edit', request)
    .finally(() => rm(folder).then(() => rename(`${folder}.away`, folder)))

  expect(answer).toMatchObject({ ok: false })
  await expect
    .poll(() => faults.stateOf(conversation))
    .toEqual({ versions: [], rows: [conversation.id], handedBack: [] })
  expect(conversation.turn.aborted).toBe(false)
  await expectWhole(setting, conversation, request, await world.call('edit', { ...request, requestId: 'log mended' }))
})

// Last, since it removes the plugin.
test('a walk of edits and switches only adds to the logs, touches no file, and leaves plain sessions', async () => {
  const conversation = await world.sessions.create('one', WRITE, 'three')
  const notes = join(conversation.path, 'notes.txt')
  expect(await readFile(notes, 'utf8')).toBe('by the agent')
  await writeFile(notes, 'by hand')
  const workspace = await filesIn(world.dsh.workspace, '**/{*,.*}')
  const walk = new Walk(setting, conversation, ['one', WRITE, 'three'])

  let logs = await readLogs()
  async function expectLogsOnlyToHaveGrown() {
    const earlier = logs
    logs = await readLogs()
    const grew = ([path, { bytes }]) => logs.get(path)?.bytes.subarray(0, bytes.length).equals(bytes)
    expect([...earlier].filter(log => !grew(log)).map(([path]) => path)).toEqual([])
  }

  const logsBefore = logs.size
  for (const [index, step] of (await drawSteps(40, 40)).entries()) {
    await walk.take(step)
    if (index % 10 === 0) await expectLogsOnlyToHaveGrown()
  }
  await walk.expectEachRequestAndVersion()

  await world.dsh.stop()
  await world.dsh.plugin('remove', 'dsh-chat-edit')
  await world.dsh.start()
  expect(await faults.isServing()).toBe(false)
  await walk.expectEveryVersionToLoad()
  await world.sessions.say(walk.here, 'without the plugin')
  expect(faults.sent('without the plugin')).toEqual([[...walk.texts.get(walk.here), 'without the plugin']])

  await expectLogsOnlyToHaveGrown()
  expect(logs.size).toBe(logsBefore + walk.texts.size - 1)
  expect(await filesIn(world.dsh.workspace, '**/{*,.*}')).toEqual(workspace)
})
