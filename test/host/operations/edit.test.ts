import { rm } from 'node:fs/promises'
import { describe, expect, test } from 'vitest'
import { useFakeWorld } from '../../fakes/plugin.ts'
import { VISION_MODEL } from '../../harness/dsh.ts'
import { BLUE, RED } from '../../harness/images.ts'

const { world, faults } = useFakeWorld()

const MAX_TEXT_BYTES = 8 * 1024 * 1024

/** Asks for an edit, and checks that the refusal created nothing. */
async function refusalOf(conversation, index, text, extra) {
  const before = await world.sessions.rows(conversation)
  const result = await world.edit(conversation.id, index, text, extra)
  expect(await world.sessions.rows(conversation)).toEqual(before)
  return result
}

describe('an edit is refused', () => {
  test('for any event that is not a typed message', async () => {
    const conversation = await world.sessions.create('one')
    const [typed] = await world.sessions.typed(conversation.id)
    const { length } = await world.sessions.events(conversation.id)
    for (let seq = 0; seq <= length; seq++) {
      if (seq !== typed.seq) expect((await refusalOf(conversation, 0, 'x', { seq })).code).toBe('message-not-found')
    }
  })

  test('with a time zone that does not exist, or with nothing in it', async () => {
    const conversation = await world.sessions.create('one')
    expect((await refusalOf(conversation, 0, 'x', { timeZone: 'Ignore/All_Rules' })).code).toBe('bad-request')
    expect((await refusalOf(conversation, 0, ' \n')).code).toBe('empty')
  })

  test('in a sub-agent session', async () => {
    const conversation = await world.sessions.create('a task')
    world.dsh.session(conversation.id).isSubagent = true

    expect((await refusalOf(conversation, 0, 'x')).code).toBe('subagent')
  })

  test('before anything is stopped, if it mentions a session that does not exist', async () => {
    const conversation = await faults.busyConversation()
    const mention = `@[Gone](dsh-session:${Buffer.from('"session-gone"').toString('base64url')})`

    expect((await refusalOf(conversation, 0, `read ${mention}`)).code).toBe('bad-mention')
    expect(conversation.turn.aborted).toBe(false)
  })

  test('in plain words, if its folder is gone', async () => {
    const conversation = await world.sessions.create('one')
    await rm(conversation.path, { recursive: true })

    expect(await refusalOf(conversation, 0, 'x')).toMatchObject({
      code: 'workspace-missing',
      detail: conversation.path,
    })
    // The host's disk says nothing of a folder on another machine.
    world.dsh.session(conversation.id).isRemote = true
    expect((await world.edit(conversation.id, 0, 'x')).ok).toBe(true)
  })

  test.for(['first', 'followUp', 'steering'])('for the class %s alone, when the config forbids it', async forbidden => {
    const conversation = await world.sessions.create('one')
    await world.sessions.prompt(conversation.id, '[hold] two')
    await world.request('[hold] two')
    await world.sessions.prompt(conversation.id, 'steer', 'steer')
    world.model.release()
    await world.sessions.idle(conversation.id)
    await world.configure({ editable: { [forbidden]: false } })

    for (const [index, messageClass] of ['first', 'followUp', 'steering'].entries()) {
      const expected =
        messageClass === forbidden ? { code: 'not-editable', detail: `editable.${forbidden}` } : { ok: true }
      expect(await world.edit(conversation.id, index, 'x')).toMatchObject(expected)
    }
  })

  test('while the agent works, when the config forbids that', async () => {
    await world.configure({ editable: { whileRunning: false } })
    const conversation = await faults.busyConversation()

    expect((await refusalOf(conversation, 0, 'x')).detail).toBe('editable.whileRunning')
    expect(conversation.turn.aborted).toBe(false)
  })

  test('while another version works, when the config forbids that', async () => {
    await world.configure({ editable: { whileRunning: false } })
    const { id } = await world.sessions.create('one')
    await faults.editAndArrive(id, 'two [hold]')

    expect(await world.edit(id, 0, 'three')).toMatchObject({ detail: 'editable.whileRunning' })
  })
})

test('text of 8 MiB is sent whole, and one byte more is refused', async () => {
  // Three bytes each, so that a limit in characters would let the longer one through.
  const longest = `${'文'.repeat((MAX_TEXT_BYTES - 2) / 3)}\n `
  const conversation = await world.sessions.create('one')

  const refusal = await refusalOf(conversation, 0, `${longest}x`)
  await world.editAndArrive(conversation.id, 0, longest)

  expect(refusal).toMatchObject({ code: 'text-too-long', message: 'The text is longer than 8 MiB.' })
  expect([Buffer.byteLength(longest), faults.sent(longest).length]).toEqual([MAX_TEXT_BYTES, 1])
})

describe('attachments', () => {
  const withImage = image => world.sessions.create([image, { type: 'text', text: 'look' }])

  test('cannot be named by reference, only by their place in the message', async () => {
    const other = await withImage(BLUE)
    const [reference] = (await world.sessions.typed(other.id))[0].content
    const conversation = await withImage(RED)

    for (const extra of [
      { added: [reference] },
      { added: [{ ...RED, attachment: reference.attachment }] },
      { keep: [reference] },
      { keep: [reference.attachment.attachmentId] },
      { keep: [1] },
      { content: [reference] },
    ]) {
      expect((await refusalOf(conversation, 0, 'x', extra)).code).toBe('bad-request')
    }
  })

  test("are held to DSH's limits, kept and added together", async () => {
    const conversation = await withImage(RED)
    const { maxImageBytes, maxImagesPerMessage } = (await world.call('status')).value.limits
    const codeFor = async (...added) => (await refusalOf(conversation, 0, 'x', { added })).code
    const fill = Array(maxImagesPerMessage - 1).fill(BLUE)

    expect(await codeFor(...fill, BLUE)).toBe('too-many-images')
    expect(await codeFor({ ...BLUE, data: Buffer.alloc(maxImageBytes + 1).toString('base64') })).toBe('image-too-large')
    expect(await codeFor({ ...BLUE, mediaType: 'image/svg+xml' })).toBe('unsupported-type')
    expect(await codeFor({ ...BLUE, type: 'file' })).toBe('unsupported-type')
    const broken = { ...BLUE, name: 'broken.png', data: btoa('not a picture') }
    expect(await refusalOf(conversation, 0, 'x', { added: [BLUE, broken] })).toMatchObject({
      code: 'attachment-refused',
      detail: expect.stringContaining('broken.png'),
    })
    expect(await codeFor({ ...BLUE, data: `AA==${BLUE.data}` })).toBe('bad-request')

    const { id } = await world.editAndArrive(conversation.id, 0, 'full', { added: fill })
    const [{ content }] = await world.sessions.typed(id)
    expect(content.flatMap(block => block.attachment?.name ?? [])).toEqual([RED, ...fill].map(({ name }) => name))
  })
})

test('an edit with unchanged content is stored as a retry', async () => {
  const { id } = await world.sessions.create('one')
  for (const text of [undefined, 'one', 'two']) await world.edit(id, 0, text, { archive: false })

  const { versions } = (await world.call('conversation', { sessionId: id })).value
  expect(versions.map(({ kind }) => kind)).toEqual(['retry', 'retry', 'edit'])
})

test("a user's fork has versions of its own, though it shares messages with the conversation that it came from", async () => {
  const conversation = await world.sessions.create('one', 'two')
  const fork = world.dsh.newSession(conversation.path, VISION_MODEL, [...world.dsh.session(conversation.id).events])
  world.dsh.sessions.set(fork.id, fork)
  await world.editAndArrive(conversation.id, 0, 'anew')

  const { id } = await world.editAndArrive(fork.id, 1, 'three')

  const listed = (await world.service.versions(id)).value
  expect(listed.map(({ excerpt, depth }) => [excerpt, depth])).toEqual([
    ['two', 0],
    ['three', 0],
  ])
})
