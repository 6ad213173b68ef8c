import { expect, test } from 'vitest'
import { until } from '../../harness/sessions.ts'
import { dropAnswer, hurry, useTabs } from './tabs.ts'

const { world, open } = useTabs()
const noFocus = () => {}
const repliesIn = async sessionId => (await world.sessions.replies(sessionId)).map(({ text }) => text)

/** Opens the editor on the first reply, types, and gives a function that saves whatever is open then. */
async function startCorrection(tab, sessionId) {
  const [{ id, seq }] = await world.sessions.replies(sessionId)
  tab.editing.correctReply(sessionId, id, noFocus)
  ;(await until(tab.editing.editor)).change({ text: 'Corrected.' })
  return (editor = tab.editing.editor()) => editor.send({ id: editor.messageId, seq, attachments: [] }, [])
}

test('a correction that is refused comes back with its text and the reason, and then goes through', async () => {
  const { id } = await world.sessions.create('one')
  const tab = await open(id)
  const save = await startCorrection(tab, id)
  await world.sessions.prompt(id, 'two [hold]')

  save()
  await expect.poll(() => [tab.error(), tab.draftText()]).toEqual(['turn-running', 'Corrected.'])
  world.model.release()
  await world.sessions.idle(id)
  save()

  await expect.poll(() => repliesIn(tab.page.shown() ?? id)).toEqual(['Corrected.', 'Reply to: two [hold]'])
})

test('a correction whose answer is lost is made once, and the tab lands on its arrows', async () => {
  const { id } = await world.sessions.create('one', 'two')
  const tab = await open(id)
  const save = await startCorrection(tab, id)
  hurry()
  tab.route('rewrite', send => (tab.route('rewrite', undefined), dropAnswer(send)))

  save()

  const choice = await until(tab.navigation.toFocus)
  const [first] = await world.sessions.typed(id)
  expect(choice.messageId).toBe(tab.conversation.treeOf(id).versionIn(tab.page.shown(), first.id).id)
  expect(world.dsh.sessions.size).toBe(2)
})

test('a removal that would stop a job asks first', async () => {
  const { id } = await world.sessions.create('one', '[call bash {"run_in_background":true}]')
  const tab = await open(id)

  tab.editing.removeTurn({ sessionId: id, seq: (await world.sessions.typed(id))[1].seq }, 'turn', noFocus)

  expect((await until(tab.editing.editor)).rewrite.kind).toBe('remove')
  expect([world.dsh.sessions.size, world.host.workOf(id).length]).toEqual([1, 1])
})

test('Undo of a removal returns to that very version, although another was prompted later', async () => {
  const { id } = await world.sessions.create('one', 'two')
  const other = await world.editAndArrive(id, 1, 'other')
  await world.switchTo(id, other.id)
  const tab = await open(id)
  tab.editing.removeTurn({ sessionId: id, seq: (await world.sessions.typed(id))[1].seq }, 'turn', noFocus)
  await tab.restsOn('one')

  tab.notices
    .shown()
    .find(({ key }) => key === 'turnRemoved')
    .undo()

  expect(await tab.restsOn('two')).toBe(id)
})
