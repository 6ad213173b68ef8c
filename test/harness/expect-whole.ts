import { expect } from 'vitest'

/** Checks that an edit of a busy conversation ran once, has the only row, and handed the queue back. */
export async function expectWhole({ world, faults }, conversation, request, result) {
  expect(result).toMatchObject({ ok: true })
  const { sessionId } = result.value
  await world.sessions.idle(sessionId)
  await world.call('arrived', { sessionId })
  expect(faults.sent(request.text)).toEqual([['one', request.text]])
  expect(faults.sent('queued')).toEqual([])
  expect(await faults.stateOf(conversation)).toEqual({
    versions: [sessionId],
    rows: [sessionId],
    handedBack: ['queued'],
  })
}
