import { describe, expect, it } from 'vitest'
import { useTabs } from './tabs.ts'

const { world, open, versions } = useTabs()

const savedTexts = ({ browser }) => [...browser.drafts.values()].map(draft => draft.changes.text).sort()

async function draftIn(tab, index) {
  await tab.openEditor(index)
  return tab.draftText()
}

it('keeps a draft through another editor and a reload, until Cancel, and saves none without a change', async () => {
  const first = await open((await world.sessions.create('one', 'two', 'three')).id)
  await first.openEditor(0, 'first draft')
  await first.openEditor(1, 'second draft')
  await first.openEditor(2, 'undone')
  first.editing.editor().change({ text: undefined })

  const tab = await first.reload()
  expect(await draftIn(tab, 1)).toBe('second draft')
  tab.editing.editor().cancel()

  expect(await Promise.all([0, 1, 2].map(tab.hasDraft))).toEqual([true, false, false])
})

it('keeps a draft with its message in a version that inherits it, and through a retry of that message', async () => {
  const conversation = await world.sessions.create('one', 'two')
  const tab = await open(conversation.id)
  await tab.openEditor(0, 'a draft')

  await tab.edit(1, 'changed')
  const edited = await tab.restsOn('changed')
  expect(await draftIn(tab, 0)).toBe('a draft')
  await tab.retry(0)

  expect(await tab.restsOn('one')).not.toBe(edited)
  expect(savedTexts(tab)).toEqual(['a draft'])
})

describe('in two tabs of one browser', () => {
  async function twoTabs() {
    const { ids } = await versions('v1', 'v2')
    const left = await open(ids.v2)
    return [left, await open(ids.v2, { browser: left.browser })]
  }

  async function typeInEach() {
    const [left, right] = await twoTabs()
    await left.openEditor(0, 'left')
    await expect.poll(() => right.hasDraft(0)).toBe(true)
    await right.openEditor(0, 'right')
    await expect.poll(() => savedTexts(left)).toEqual(['left', 'right'])
    return [left, right]
  }

  it("two drafts of one message are two drafts, each its own tab's after a switch and a reload", async () => {
    const [left, right] = await typeInEach()

    right.choose('v1')
    await Promise.all([left.restsOn('v1'), right.restsOn('v1')])
    const reloaded = [await left.reload(), await right.reload()]
    reloaded[0].choose('v2')
    await Promise.all(reloaded.map(tab => tab.restsOn('v2')))

    expect(await Promise.all(reloaded.map(tab => draftIn(tab, 0)))).toEqual(['left', 'right'])
  })

  it("sending one tab's draft leaves the other's", async () => {
    const [left, right] = await typeInEach()

    await left.send()
    await Promise.all([left.restsOn('left'), right.restsOn('left')])
    const reloaded = await right.reload()
    reloaded.choose('v2')
    await reloaded.restsOn('v2')

    expect([await draftIn(reloaded, 0), savedTexts(left)]).toEqual(['right', ['right']])
  })

  it('a draft that both show, and one sends, is gone', async () => {
    const [left, right] = await twoTabs()
    await left.openEditor(0, 'shared')
    await expect.poll(() => draftIn(right, 0)).toBe('shared')

    await left.send()

    await Promise.all([left.restsOn('shared'), right.restsOn('shared')])
    await expect.poll(() => savedTexts(left)).toEqual([])
  })

  it('a draft that is kept in one and cancelled in the other is gone in both', async () => {
    const [left, right] = await twoTabs()
    await left.openEditor(0, 'a draft')
    left.editing.close()
    await expect.poll(() => draftIn(right, 0)).toBe('a draft')

    right.editing.editor().cancel()

    await expect.poll(() => left.hasDraft(0)).toBe(false)
    expect(savedTexts(left)).toEqual([])
  })

  it("cancelling an editor that was opened earlier leaves the other tab's draft", async () => {
    const [left, right] = await twoTabs()
    await right.openEditor(0)
    await left.openEditor(0, 'a draft')
    left.editing.close()

    right.editing.editor().cancel()

    await expect.poll(() => right.hasDraft(0)).toBe(true)
    expect(savedTexts(left)).toEqual(['a draft'])
  })
})
