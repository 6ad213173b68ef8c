import { expect, test } from 'vitest'
import { useFakeWorld } from '../../fakes/plugin.ts'
import { drawSteps, Walk } from '../../harness/walk.ts'

const setting = useFakeWorld()
const { world } = setting

test('600 edits, retries, switches, restores and restarts lose nothing, and every count agrees with the transcripts', async () => {
  const texts = ['one', 'two', 'three', 'four']
  const walk = new Walk(setting, await world.sessions.create(...texts), texts)

  for (const step of await drawSteps(600, 20)) await walk.take(step)

  await walk.expectEachRequestAndVersion()
  await walk.expectEveryVersionToLoad()
  const idsIn = async sessionId => (await world.sessions.typed(sessionId)).map(({ id }) => id)
  const transcripts = await Promise.all([...walk.texts.keys()].map(idsIn))
  for (const { messageId, sessionId, of } of (await world.service.versions(walk.here)).value) {
    const ids = await idsIn(sessionId)
    const at = ids.indexOf(messageId)
    const alike = transcripts.filter(other => other[at - 1] === ids[at - 1]).flatMap(other => other[at] ?? [])
    expect(new Set(alike).size).toBe(of)
  }
})
