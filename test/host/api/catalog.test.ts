import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { expect, test, vi } from 'vitest'
import { MIGRATIONS } from '../../../src/host/store/migrations.ts'
import { useFakeWorld } from '../../fakes/plugin.ts'

const { world, faults } = useFakeWorld()

const LONG = 'Read the parser and all of its tests with care. '.repeat(10)
const value = async (method, request) => (await world.call(method, request)).value
const messageOf = async (sessionId, index = -1) => (await world.sessions.typed(sessionId)).at(index).id
const search = async (query, sessionId) => (await value('search', { query, sessionId })).ids

async function edited(first, ...later) {
  const ids = [(await world.sessions.create(first)).id]
  for (const text of later) ids.push((await world.editAndArrive(ids.at(-1), -1, text)).id)
  return { ids, messages: await Promise.all(ids.map(id => messageOf(id))) }
}

test('says of each version what changed and how it ended, and follows one that is answering', async () => {
  const { ids, messages } = await edited(`${LONG}tabs`, `${LONG}spaces`, `${LONG}spaces`, '[fail]', '[hold]')
  const details = async () => {
    const { byMessage } = await value('details', { sessionId: ids[0] })
    return messages.map(id => [byMessage[id].outcome, byMessage[id].changes?.at(-1)])
  }

  expect(await details()).toEqual([
    ['completed', { kind: 'added', text: 'tabs' }],
    ['completed', { kind: 'added', text: 'spaces' }],
    ['completed', undefined],
    ['failed', expect.anything()],
    ['running', expect.anything()],
  ])
  await faults.restart('SIGKILL')
  expect((await details()).at(-1)[0]).toBe('stopped')
})

test('finds whole prompts and names, in any case and in Chinese, and takes a query as text', async () => {
  const { ids, messages } = await edited(`${LONG}请写一封道歉信`, `${LONG}ÉCRIS 100%`, 'other')
  await edited('道歉 elsewhere', 'more')
  await world.call('label', { sessionId: ids[0], messageId: messages[2], name: 'Best 方案' })

  expect(await search('道歉', ids[1])).toEqual([messages[0]])
  expect(await search('écris PARSER', ids[1])).toEqual([messages[1]])
  expect(await search('方案 other', ids[1])).toEqual([messages[2]])
  expect(await search('%', ids[1])).toEqual([messages[1]])
  expect(await search(`' OR 1 -- " _`, ids[1])).toEqual([])
  expect(await search('道歉')).toHaveLength(2)
})

test('finds the session of a later message, also one that an edit dropped', async () => {
  const { ids } = await edited('one', 'uno')
  await world.sessions.say(ids[1], 'replaced later')
  await world.sessions.say(ids[1], 'dropped later')
  await world.editAndArrive(ids[1], 1, 'dos')

  expect([await search('replaced'), await search('dropped'), await search('uno')]).toEqual([
    [ids[1]],
    [ids[1]],
    [ids[1]],
  ])
})

test('reads the versions of an older store a slice at a time, once, and gets past a log that it cannot read', async () => {
  const { ids, messages } = await edited(`${LONG}zero`, `${LONG}one`, `${LONG}two`, `${LONG}three`)
  await world.stop()
  const old = new DatabaseSync(join(world.host.dataFolder(), 'conversations.sqlite'))
  old.exec('DROP TRIGGER unread_version; DROP TABLE unread; DROP TABLE prompts; DROP TABLE labels')
  old.exec('ALTER TABLE versions DROP COLUMN detail; ALTER TABLE versions DROP COLUMN sent')
  old.exec(`PRAGMA user_version = ${MIGRATIONS.findIndex(sql => sql.includes('CREATE TABLE prompts'))}`)
  old.close()
  world.dsh.session(ids[2]).isUnreadable = true
  await world.start()
  let now = 0
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => (now += 60))
  const readLog = vi.spyOn(world.host, 'readLog')

  const answers = []
  for (let asked = 0; asked < 5; asked++) answers.push(await value('search', { query: 'zero', sessionId: ids[0] }))
  clock.mockRestore()

  expect(answers.map(({ unread }) => unread)).toEqual([3, 2, 1, 0, 0])
  expect(answers.at(-1).ids).toEqual([messages[0]])
  expect(readLog).toHaveBeenCalledTimes(4)
})

test('the service names and hides a version, for good and with no log changed, until that is undone', async () => {
  const { ids, messages } = await edited('a', 'b', 'c')
  const label = change => world.service.label({ sessionId: ids[2], messageId: messages[1], ...change })
  const listed = async options =>
    (await world.service.versions(ids[2], options)).value.map(each =>
      [each.excerpt, each.of, each.name, each.hidden].join(),
    )
  const log = structuredClone(await world.sessions.events(ids[1]))

  await label({ name: ' <b>my\n pick</b> ' })
  await label({ hidden: true })
  await faults.restart()

  expect(await listed()).toEqual(['a,2,,', 'c,2,,'])
  expect(await listed({ withHidden: true })).toContain('b,3,<b>my pick</b>,true')
  expect(await value('listHidden', {})).toMatchObject([{ sessionId: ids[2], messageId: messages[1], excerpt: 'b' }])
  expect(await world.sessions.events(ids[1])).toEqual(log)
  await label({ hidden: false, name: '' })
  expect(await listed()).toEqual(['a,3,,', 'b,3,,', 'c,3,,'])
  expect(await label({ messageId: 'nobody' })).toMatchObject({ code: 'version-not-found' })
  expect(await label({ name: 'x'.repeat(121) })).toMatchObject({ code: 'bad-request' })
})
