import { expect, test } from 'vitest'
import { VersionTree } from '../../../src/core/versions/tree.ts'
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

test('400 steps with rewrites among them lose nothing, and the arrows in the transcripts reach every version', async () => {
  const texts = ['one', 'two', 'three', 'four', 'five', 'six']
  const walk = new Walk(setting, await world.sessions.create(...texts), texts)

  for (const step of await drawSteps(400, 20, { correct: 6, remove: 4, redo: 3 })) await walk.take(step)

  await walk.expectEachRequestAndVersion()
  await walk.expectEveryVersionToLoad()
  const { versions } = (await world.call('conversation', { sessionId: walk.here })).value
  expect(new Set(versions.map(({ kind }) => kind)).size).toBe(5)
  const tree = new VersionTree(versions, () => 1)
  const reached = new Set([walk.here])
  for (const session of reached) {
    for (const [position, { id }] of (await world.sessions.typed(session)).entries()) {
      const own = tree.versionIn(session, id)
      for (const other of tree.versionsOf(own?.id).filter(version => version !== own)) {
        const destination = tree.destinationOf(other)
        expect(walk.texts.get(destination).slice(0, position)).toEqual(walk.texts.get(session).slice(0, position))
        expect(walk.texts.get(destination)[position]).toBe(other.excerpt)
        reached.add(destination)
      }
    }
  }
  expect(reached).toEqual(new Set(walk.texts.keys()))
})
