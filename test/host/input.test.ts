import { describe, expect, test } from 'vitest'
import { useFaultyWorld } from '../fixtures/faults.ts'
import { BLUE, png, RED } from '../harness/images.ts'
import { until } from '../harness/sessions.ts'

const { world, faults } = useFaultyWorld()

const MAX_TEXT_BYTES = 8 * 1024 * 1024

/** Asks for an edit, and checks that the refusal created nothing. */
async function refusalOf(conversation, index, text, extra) {
  const before = await world.sessions.rows(conversation)
  const result = await world.edit(conversation.id, index, text, extra)
  expect(await world.sessions.rows(conversation)).toEqual(before)
  return result
}

describe('the endpoints', () => {
  const sessionId = 'session-none'
  const edit = { sessionId, requestId: 'r', seq: 1 }
  const valid = {
    status: {},
    panels: {},
    conversation: { sessionId },
    working: { sessionId },
    preview: { sessionId, seq: 1 },
    exchange: { sessionId, messageId: 'm' },
    edit,
    reveal: { sessionId },
    arrive: { sessionId, from: sessionId },
    takeHandback: { id: 'none' },
    listArchived: { limit: 1 },
    restore: { sessionIds: [sessionId] },
    setPreference: { key: 'stopActivity' },
  }

  test.for(Object.entries(valid))('%s refuses what is not its request', async ([method, request]) => {
    const wrongValues = Object.keys(request).flatMap(key =>
      [null, {}, -1, 0.5, '', 'x'.repeat(257), [7]].map(value => ({ ...request, [key]: value })),
    )
    expect((await world.call(method, request)).code).not.toBe('bad-request')
    for (const payload of [null, 'text', [], { ...request, extra: 1 }, ...wrongValues]) {
      expect(await world.call(method, payload), JSON.stringify(payload)).toMatchObject({ code: 'bad-request' })
    }
  })

  test.for(['nothing', 'constructor', '__proto__'])('have no method %s', async method => {
    expect(await world.call(method, {})).toMatchObject({ code: 'bad-request' })
  })

  test.for(['preview', 'edit'])('%s takes exactly one name for a message', async method => {
    for (const names of [{ seq: undefined }, { messageId: 'm' }])
      expect(await world.call(method, { ...valid[method], ...names })).toMatchObject({ code: 'bad-request' })
  })

  test('find no session under a name that is a path', async () => {
    expect(await world.call('preview', { sessionId: '../../settings.yaml', seq: 0 })).toMatchObject({
      code: 'session-not-found',
    })
  })

  test('refuse another origin', async () => {
    const conversation = await world.sessions.create('one')
    const request = await faults.editRequest(conversation.id)
    const statusWith = async headers => (await world.dsh.post('/chat-edit', 'edit', request, headers)).status

    expect(await statusWith({ origin: 'https://other.example' })).toBe(403)
    expect(await statusWith({ origin: 'http://127.0.0.1' })).toBe(403)
    expect(await statusWith({ origin: 'null' })).toBe(403)
    expect((await world.sessions.rows(conversation)).all).toEqual([conversation.id])
    expect(await statusWith({ origin: new URL(world.dsh.url).origin })).toBe(200)
  })
})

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
    const parent = await world.sessions.create(
      '[call subagent {"description":"Help","prompt":"a task","run_in_background":false}]',
    )
    const { sessionId } = await world.request('a task')
    const { events } = await faults.tell('read', { sessionId })
    const { seq } = events.find(({ type, data }) => type === 'user/message' && data.content[0].text === 'a task')

    expect((await refusalOf(parent, 0, 'x', { sessionId, seq })).code).toBe('subagent')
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

describe('text', () => {
  // Three bytes each, so that a limit in characters would let the longer one through.
  const longest = `${'文'.repeat((MAX_TEXT_BYTES - 2) / 3)}\n `

  test('of 8 MiB reaches the model byte for byte', async () => {
    const conversation = await world.sessions.create('one')
    const { sessionId } = (await world.edit(conversation.id, 0, longest)).value
    const { prompts } = await until(() => world.model.requests.find(request => request.sessionId === sessionId))

    expect(Buffer.byteLength(longest)).toBe(MAX_TEXT_BYTES)
    // Compared here, since a failing matcher would print it all.
    expect(prompts.map(prompt => prompt === longest)).toEqual([true])
    await world.sessions.idle(sessionId)
  })

  test('with control characters and half a surrogate pair reaches the model unchanged', async () => {
    const text = '\ufeff\0\r\n\u2028\x1b[31m\ud83d'
    const { sessionId } = (await world.edit((await world.sessions.create('one')).id, 0, text)).value

    expect((await world.request(text)).sessionId).toBe(sessionId)
  })

  test('of one byte more is refused', async () => {
    const refusal = await refusalOf(await world.sessions.create('one'), 0, `${longest}x`)
    expect(refusal).toMatchObject({ code: 'text-too-long', message: 'The text is longer than 8 MiB.' })
  })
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
    expect(await codeFor({ ...BLUE, data: btoa('not a picture') })).toBe('attachment-refused')
    expect(await codeFor({ ...BLUE, data: `AA==${BLUE.data}` })).toBe('bad-request')
    expect(await codeFor(png('wide.png', [0, 0, 0], 2001))).toBe('attachment-refused')

    await world.edit(conversation.id, 0, 'full', { added: fill })
    expect((await world.request('full')).images).toEqual([RED, ...fill].map(({ data }) => data))
  })
})

test("a log with another plugin's event gives a branch that loads after a restart", async () => {
  const conversation = await world.sessions.create('one')
  await faults.tell('append', { sessionId: conversation.id, type: 'other-plugin/note' })
  await world.sessions.say(conversation.id, 'two')
  const second = await faults.editAndArrive(conversation.id, 'second', { archive: false })
  await world.sessions.idle(second.id)
  await faults.restart()

  await expect(world.sessions.history(conversation.id)).rejects.toThrow('other-plugin/note')
  expect((await world.sessions.events(second.id)).map(({ type }) => type)).toContain('other-plugin/note')
  await faults.editAndArrive(second.id, 'third')
  expect((await world.request('third')).prompts).toEqual(['one', 'third'])
})
