import { describe, expect, test } from 'vitest'
import { useFakeWorld } from '../../fakes/plugin.ts'
import { until } from '../../harness/sessions.ts'

const { world, faults } = useFakeWorld()
const texts = async (sessionId, which = 'typed') => (await world.sessions[which](sessionId)).map(({ text }) => text)
const TEXTS = { correct: 'Corrected.', remove: undefined, redo: 'Be brief.' }
const KINDS = Object.keys(TEXTS)
const rewrite = (kind, sessionId, index, extra) =>
  world.rewrite(kind, sessionId, index, { text: TEXTS[kind], ...extra })

async function expectNothingMade(conversation) {
  expect(await faults.stateOf(conversation)).toMatchObject({ versions: [], rows: [conversation.id] })
}

test('a correction and a removal keep the later turns, run nothing, and take the only row', async () => {
  const conversation = await world.sessions.create('one', 'two', 'three')
  world.model.requests.length = 0

  const corrected = await world.rewriteAndArrive('correct', conversation.id, 0, { text: 'Corrected.' })
  const shorter = await world.rewriteAndArrive('remove', corrected, 1)

  expect(await texts(shorter)).toEqual(['one', 'three'])
  expect(await texts(shorter, 'replies')).toEqual(['Corrected.', 'Reply to: three'])
  expect(await texts(conversation.id, 'replies')).toEqual(['Reply to: one', 'Reply to: two', 'Reply to: three'])
  expect(world.model.requests).toEqual([])
  expect(await faults.stateOf(conversation)).toMatchObject({ versions: [corrected, shorter], rows: [shorter] })
})

test('the service rewrites by a reply’s or a prompt’s id, and lists each version with its kind', async () => {
  const { id } = await world.sessions.create('one', 'two', 'three')
  const [[, reply], [first, second, third]] = [await world.sessions.replies(id), await world.sessions.typed(id)]

  const results = [
    await world.service.correctReply({ sessionId: id, replyId: reply.id, text: 'Corrected.' }),
    await world.service.removeTurn({ sessionId: id, messageId: second.id }),
    await world.service.redoFrom({ sessionId: id, replyId: reply.id, text: 'Be brief.' }),
  ].map(({ value }) => value)

  expect(results.map(({ messageId }) => messageId)).toEqual([second.id, third.id, second.id])
  expect(await texts(results[2].sessionId)).toEqual([first.text, 'two', 'Be brief.'])
  expect((await world.service.versions(id)).value).toMatchObject([
    { number: 1, of: 4, sessionId: id, excerpt: 'two' },
    { kind: 'correct', detail: 'Corrected.', sessionId: results[0].sessionId, excerpt: 'two' },
    { kind: 'remove', detail: 'two', sessionId: results[1].sessionId, excerpt: 'three' },
    { kind: 'redo', detail: '1 · Be brief.', sessionId: results[2].sessionId, excerpt: 'two' },
  ])
})

describe('a rewrite creates nothing', () => {
  test.each(KINDS)('when the config forbids it: %s', async kind => {
    const conversation = await world.sessions.create('one', 'two')
    await world.configure({ editable: { replies: false } })

    expect(await rewrite(kind, conversation.id, 0)).toMatchObject({ code: 'not-editable', detail: 'editable.replies' })
    expect(world.dsh.sessions.size).toBe(1)
  })

  test('for an empty correction, a removal with a text, or the only turn', async () => {
    const { id } = await world.sessions.create('one')

    expect((await rewrite('correct', id, 0, { text: ' \n' })).code).toBe('empty')
    expect((await rewrite('remove', id, 0, { text: 'x' })).code).toBe('bad-request')
    expect((await rewrite('remove', id, 0)).code).toBe('no-prompt')
    expect(world.dsh.sessions.size).toBe(1)
  })

  test.each(['correct', 'remove'])('while a later turn is still being written: %s', async kind => {
    const conversation = await faults.busyConversation()

    expect((await rewrite(kind, conversation.id, 0)).code).toBe('turn-running')
    expect([conversation.turn.aborted, world.dsh.sessions.size]).toEqual([false, 1])
  })

  test('when a turn has come since it was planned', async () => {
    const conversation = await world.sessions.create('one', 'two')
    faults.arm('branch', 'hold')
    const result = rewrite('remove', conversation.id, 0)
    await faults.reached('branch')
    await world.sessions.say(conversation.id, 'three')
    faults.release('branch')

    expect((await result).code).toBe('turn-running')
    await expectNothingMade(conversation)
  })

  describe.each(KINDS)('%s', kind => {
    test.each(['branch', 'attach', 'verify', 'tamper', 'accept'])('when %s goes wrong', async point => {
      const conversation = await world.sessions.create('one', 'two')
      faults.arm(point, point === 'tamper' ? 'hold' : 'fail')

      expect((await rewrite(kind, conversation.id, 0)).code).toBe(point === 'tamper' ? 'unverified' : 'failed')
      await expectNothingMade(conversation)
    })

    test('when DSH is killed before it is verified', async () => {
      const conversation = await world.sessions.create('one', 'two')
      faults.arm('verify', 'hold')
      void rewrite(kind, conversation.id, 0)
      await faults.reached('verify')

      await faults.restart('SIGKILL')

      await until(() => world.dsh.archived.size === 1)
      await expectNothingMade(conversation)
    })
  })
})

test('a correction that DSH is killed in the middle of storing is finished by the next start', async () => {
  const conversation = await world.sessions.create('one', 'two')
  faults.arm('accept', 'hold')
  void rewrite('correct', conversation.id, 0)
  await faults.reached('accept')
  faults.arm('cut', 'hold')
  faults.release('accept')
  await faults.reached('cut')

  await faults.restart('SIGKILL')

  const whole = { versions: [world.dsh.lastBranch], rows: [world.dsh.lastBranch] }
  await expect.poll(() => faults.stateOf(conversation)).toMatchObject(whole)
})

test.each(KINDS)('a request that comes twice makes one version, across a restart too: %s', async kind => {
  const { id } = await world.sessions.create('one', 'two')
  const first = await rewrite(kind, id, 0, { requestId: 'same' })
  await faults.restart()

  expect(first.ok).toBe(true)
  expect(await rewrite(kind, id, 0, { requestId: 'same' })).toEqual(first)
  expect(world.dsh.sessions.size).toBe(2)
})

test('a redo stops the running turn that the user was shown, and hands its queue back', async () => {
  const conversation = await faults.busyConversation()
  const { seq } = (await world.sessions.replies(conversation.id))[0]
  const plan = (await world.call('planRewrite', { kind: 'redo', sessionId: conversation.id, seq })).value

  expect(plan).toMatchObject({ redo: { steps: 1, laterTurns: 1 }, work: [{ kind: 'turn' }] })
  expect((await rewrite('redo', conversation.id, 0, { shown: [] })).code).toBe('plan-changed')
  const version = await world.rewriteAndArrive('redo', conversation.id, 0, { shown: plan.work.map(({ id }) => id) })

  expect(conversation.turn.aborted).toBe(true)
  expect(await faults.stateOf(conversation)).toEqual({ versions: [version], rows: [version], handedBack: ['queued'] })
})

test.each([
  ['Be brief.', ['Be brief.']],
  [undefined, []],
])('a redo with the guidance %j that is stopped before its first step hands back %j', async (text, handedBack) => {
  const conversation = await world.sessions.create('one')
  faults.arm('send', 'hold')
  const { sessionId } = (await rewrite('redo', conversation.id, 0, { text })).value
  await world.dsh.api('session.cancel', { sessionId })
  faults.release('send')
  await world.sessions.idle(sessionId)
  await world.sessions.say(sessionId, 'instead')
  await world.call('arrived', { sessionId })

  expect((await faults.stateOf(conversation)).handedBack).toEqual(handedBack)
  expect((await world.service.versions(sessionId)).value.map(({ excerpt }) => excerpt)).toEqual(['one', 'one'])
})

test('a removal stops the job that its turn started, and keeps that of a later turn', async () => {
  const job = name => `[call bash {"command":"${name}","run_in_background":true}]`
  const { id } = await world.sessions.create('one', job('early'), job('late'))
  const [, late] = world.host.workOf(id)

  const version = await world.rewriteAndArrive('remove', id, 1)

  expect([world.host.workOf(id), world.host.workOf(version)]).toEqual([[], [late]])
})

test('a corrected reply’s job is still the new version’s', async () => {
  const { id } = await world.sessions.create('[call bash {"run_in_background":true}]')
  const work = world.host.workOf(id)

  const version = await world.rewriteAndArrive('correct', id, 0, { text: 'Corrected.' })

  expect([work.length, world.host.workOf(version)]).toEqual([1, work])
})

test('each version of one message has its own name, outcome, comparison and export', async () => {
  const { id } = await world.sessions.create('one', 'two')
  const corrected = await world.rewriteAndArrive('correct', id, 0, { text: 'Corrected.' })
  await world.rewriteAndArrive('redo', corrected, 0, { text: '[fail]' })
  const versions = (await world.service.versions(id)).value
  const value = async (method, request) => (await world.call(method, request)).value
  await world.service.label({ sessionId: id, messageId: versions[1].messageId, name: 'Right' })

  const { byMessage } = await value('details', { sessionId: id })
  expect(versions.map(({ messageId }) => byMessage[messageId].outcome)).toEqual(['completed', 'completed', 'failed'])
  const compared = await Promise.all(
    versions.map(({ sessionId, messageId }) => value('exchange', { sessionId, messageId })),
  )
  expect(compared).toMatchObject([
    { reply: 'Reply to: one' },
    { reply: 'Corrected.' },
    { prompt: 'one', outcome: 'failed' },
  ])
  expect((await value('search', { sessionId: id, query: 'right' })).ids).toEqual([versions[1].messageId])
  expect((await value('search', { query: 'two' })).ids).toEqual([id])

  const exported = JSON.parse((await value('export', { sessionId: id, as: 'all-json' })).content).versions
  expect(
    exported.map(({ kind, messages }) => [
      kind,
      messages.map(({ prompt, name, corrected }) => [prompt, name, corrected]),
    ]),
  ).toEqual([
    [
      'original',
      [
        ['one', undefined, undefined],
        ['two', undefined, undefined],
      ],
    ],
    [
      'correct',
      [
        ['one', 'Right', true],
        ['two', undefined, undefined],
      ],
    ],
    [
      'redo',
      [
        ['one', undefined, undefined],
        ['[fail]', undefined, undefined],
      ],
    ],
  ])
})
