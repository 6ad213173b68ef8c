import { glob, readFile, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { useFaultyWorld } from '../fixtures/faults.ts'

const { world, faults } = useFaultyWorld()

const WRITE = '[call write {"file_path":"notes.txt","content":"by the agent"}]'
const WEIGHTS = { edit: 8, editAndKeep: 1, retry: 3, switch: 16, restore: 2 }
const kinds = fc.oneof(...Object.entries(WEIGHTS).map(([kind, weight]) => ({ arbitrary: fc.constant(kind), weight })))
const drawn = await fc.sample(fc.record({ kind: kinds, dice: fc.nat() }), { seed: 6, numRuns: 300, unbiased: true })
const STEPS = drawn.map((step, index) => (index % 100 === 50 ? { kind: 'restart' } : step))

async function filesIn(cwd, pattern) {
  const files = new Map()
  for await (const path of glob(pattern, { cwd })) {
    const info = await stat(join(cwd, path))
    if (info.isFile()) files.set(path, { bytes: await readFile(join(cwd, path)), changed: info.mtimeMs })
  }
  return files
}

const readLogs = () => filesIn(world.dsh.home, 'sessions/**/session.jsonl*')

/** What a user expects of one conversation, beside what is done to the real one. */
class Walk {
  /** The typed texts of each version. */
  texts = new Map()
  kept = new Set()
  /** The history of every model request. */
  requests = []

  constructor(sessionId, texts) {
    this.here = sessionId
    this.texts.set(sessionId, texts)
  }

  #pick(dice) {
    return [...this.texts.keys()][dice % this.texts.size]
  }

  #sent(texts) {
    this.texts.set(this.here, texts)
    this.requests.push(texts)
  }

  async #branch(dice, newText, archive) {
    const from = this.here
    const texts = this.texts.get(from)
    // Mostly a late message, or the conversation would shrink to its first.
    const index = dice % 8 === 0 ? dice % texts.length : texts.length - 1
    // The model would write the file again.
    const text = texts[index] === WRITE ? 'write nothing' : newText
    const { value } = await world.edit(from, index, text, { archive })
    this.here = value.sessionId
    await world.sessions.idle(this.here)
    await world.call('arrive', { sessionId: this.here, from, archive })
    this.#sent([...texts.slice(0, index), text ?? texts[index]])
    this.kept[archive ? 'delete' : 'add'](from)
    if (dice % 3 > 0) return
    await world.sessions.say(this.here, `more ${dice}`)
    this.#sent([...this.texts.get(this.here), `more ${dice}`])
  }

  edit = dice => this.#branch(dice, `edit ${dice}`, true)
  editAndKeep = dice => this.#branch(dice, `edit ${dice}`, false)
  retry = dice => this.#branch(dice, undefined, true)
  restart = () => faults.restart()

  async switch(dice) {
    const from = this.here
    this.here = this.#pick(dice)
    await world.switchTo(this.here, from)
  }

  async restore(dice) {
    this.kept.add(this.#pick(dice))
    await world.call('restore', { sessionIds: [this.#pick(dice)] })
  }
}

async function expectEveryVersionToLoad(walk) {
  for (const [sessionId, texts] of walk.texts)
    expect((await world.sessions.typed(sessionId)).map(({ text }) => text)).toEqual(texts)
}

test('300 edits, retries, switches, restores and restarts lose and change nothing', { timeout: 300_000 }, async () => {
  const conversation = await world.sessions.create('one', WRITE, 'three')
  const notes = join(conversation.path, 'notes.txt')
  expect(await readFile(notes, 'utf8')).toBe('by the agent')
  await writeFile(notes, 'by hand')
  const workspace = await filesIn(world.dsh.workspace, '**/{*,.*}')
  const walk = new Walk(conversation.id, ['one', WRITE, 'three'])
  world.model.requests.length = 0

  let logs = await readLogs()
  async function expectLogsOnlyToHaveGrown() {
    const earlier = logs
    logs = await readLogs()
    const grew = ([path, { bytes }]) => logs.get(path)?.bytes.subarray(0, bytes.length).equals(bytes)
    expect([...earlier].filter(log => !grew(log)).map(([path]) => path)).toEqual([])
  }

  for (const [index, { kind, dice }] of STEPS.entries()) {
    await walk[kind](dice)
    const { visible } = await world.sessions.rows(conversation)
    expect(new Set(visible), `step ${index}, ${kind}`).toEqual(new Set([walk.here, ...walk.kept]))
    if (index % 10 === 0) await expectLogsOnlyToHaveGrown()
  }

  expect(world.model.requests.map(({ prompts }) => prompts)).toEqual(walk.requests)
  expect(new Set([conversation.id, ...(await faults.stateOf(conversation)).versions])).toEqual(
    new Set(walk.texts.keys()),
  )
  await expectEveryVersionToLoad(walk)

  await world.dsh.stop()
  await world.dsh.plugin('remove', 'dsh-chat-edit')
  await world.dsh.start()
  expect(await faults.isServing()).toBe(false)
  await expectEveryVersionToLoad(walk)
  await world.sessions.say(walk.here, 'without the plugin')
  expect(faults.sent('without the plugin')).toEqual([[...walk.texts.get(walk.here), 'without the plugin']])

  await expectLogsOnlyToHaveGrown()
  expect(logs.size).toBe(walk.texts.size)
  expect(await filesIn(world.dsh.workspace, '**/{*,.*}')).toEqual(workspace)
})
