import { describe, expect, test } from 'vitest'
import { ENDPOINTS } from '../../../src/core/endpoints.ts'
import { useFakeWorld } from '../../fakes/plugin.ts'

const { world } = useFakeWorld()

describe('the endpoints', () => {
  const sessionId = 'session-none'
  const edit = { sessionId, requestId: 'r', seq: 1 }
  const point = { kind: 'version', sessionId }
  const valid = {
    status: {},
    conversation: { sessionId },
    working: { sessionId },
    plan: { sessionId, seq: 1 },
    exchange: { sessionId, messageId: 'm' },
    edit,
    planRewrite: { sessionId, seq: 1, kind: 'remove' },
    rewrite: { ...edit, kind: 'redo' },
    switch: { sessionId, from: sessionId },
    arrived: { sessionId },
    files: { sessionId },
    filePlan: { sessionId, point },
    fileDiff: { sessionId, point, path: 'a', until: 'now' },
    restoreFiles: { requestId: 'r', sessionId, point, shownFiles: [{ path: 'a', token: 't', ticked: true }] },
    restoreProgress: { sessionId },
    recordedFiles: { sessionId },
    clearFiles: {},
    takeHandbacks: { ids: ['none'], taker: 'tab' },
    listArchived: { limit: 1 },
    restore: { sessionIds: [sessionId] },
    archive: { sessionIds: [] },
    messages: { sessionId },
    details: { sessionId },
    changedFiles: { sessionId },
    search: { query: 'word', sessionId },
    export: { sessionId, as: 'markdown' },
    label: { sessionId, messageId: 'id', hidden: true },
    listHidden: {},
    setPreference: { key: 'stopActivity' },
  }

  test('are all tested here', () => {
    expect(Object.keys(valid).toSorted()).toEqual(Object.keys(ENDPOINTS).toSorted())
  })

  test.for(Object.entries(valid))('%s refuses what is not its request', async ([method, request]) => {
    const wrongValues = Object.keys(request).flatMap(key =>
      [null, {}, -1, 0.5, '', 'x'.repeat(key === 'path' ? 32_769 : 257), [7]].map(value => ({
        ...request,
        [key]: value,
      })),
    )
    expect((await world.call(method, request)).code).not.toBe('bad-request')
    for (const payload of [null, 'text', [], { ...request, extra: 1 }, ...wrongValues]) {
      expect(await world.call(method, payload), JSON.stringify(payload)).toMatchObject({ code: 'bad-request' })
    }
  })

  test.for(['nothing', 'constructor', '__proto__'])('have no method %s', async method => {
    expect(await world.call(method, {})).toMatchObject({ code: 'bad-request' })
  })

  test.for(['plan', 'edit'])('%s takes exactly one name for a message', async method => {
    for (const names of [{ seq: undefined }, { messageId: 'm' }])
      expect(await world.call(method, { ...valid[method], ...names })).toMatchObject({ code: 'bad-request' })
  })
})
