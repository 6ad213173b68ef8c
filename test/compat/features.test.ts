// What only DSH 0.2 has, on the stand-in for it.
import { existsSync } from 'node:fs'
import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { TEXT_MODEL } from '../harness/dsh.ts'
import { agentsAtWork, isAlive } from '../harness/agents.ts'
import { BLUE, GREEN, RED } from '../harness/images.ts'
import { useStandIn } from './stand-in.ts'

const { world, dsh02, revise, switchTo, visible, openWith } = useStandIn()

const text = value => ({ type: 'text', text: value })
const lastPrompts = () => world.model.requests.at(-1).prompts

describe('the fork', () => {
  it('would run the old message first, were its inbox not cleared', async () => {
    const { id } = await world.sessions.create('one', 'old')
    const turn = (await world.sessions.events(id)).findLast(event => event.type === 'turn/start')

    const plain = await dsh02('fork', { sessionId: id, atSeq: turn.seq - 1 })
    await world.sessions.say(plain.sessionId, 'new')
    expect(lastPrompts()).toEqual(['one', 'old', 'new'])

    await revise(id, 1, 'new')
    expect(lastPrompts()).toEqual(['one', 'new'])
  })

  it('gets its model through the private call where there is no other, as before 0.2.1', async () => {
    await dsh02('set', { release: '0.2.0' })
    const conversation = await world.sessions.create('one', 'two')

    const branch = await revise(conversation.id, 1, 'three', { model: TEXT_MODEL })

    expect(await world.request('three')).toMatchObject({ prompts: ['one', 'three'], body: { model: TEXT_MODEL.model } })
    expect(await visible(conversation)).toEqual([branch.id])
  })

  it('uses Agent Teams if that was turned on after the message', async () => {
    const { id } = await world.sessions.create('one')
    // docs/upgrade-guide/v0.2.1-rc.2/session-team-mode, upstream 0fed8aae.
    const event = { type: 'team/mode', data: { enabled: true } }
    await dsh02('append', { sessionId: id, ...event })

    const branch = await revise(id, 0, 'two')

    expect(await world.sessions.events(branch.id)).toContainEqual(expect.objectContaining(event))
  })

  it('is seeded so that DSH loads the upload receipts in a rewritten log', async () => {
    const { id } = await world.sessions.create('one')
    const data = { sessionId: id, sessionFormatVersion: 4, throughSeq: 0 }
    await dsh02('append', { sessionId: id, type: 'session-log-deepseek/delivery-accepted', data })

    const version = await world.rewriteAndArrive('correct', id, 0, { text: 'Corrected.' })

    expect(await world.sessions.replies(version)).toMatchObject([{ text: 'Corrected.' }])
  })

  it('is archived when DSH made it but could not put it in the workspace', async () => {
    await dsh02('set', { fork: 'unattached' })
    const conversation = await world.sessions.create('one')
    const archived = async () => (await world.dsh.api('workspace.list')).archivedSessionIds.length
    const before = await archived()

    expect((await world.edit(conversation.id, 0, 'two')).message).toContain('the fork has no workspace')

    expect([await archived(), await visible(conversation)]).toEqual([before + 1, [conversation.id]])
  })
})

it.each(['0.2.0', '0.2.1', '0.2.3'])("on %s a stopped sub-agent's last report wakes nothing", async release => {
  await dsh02('set', { release })
  // The tag is escaped, so that it holds the sub-agent and not its parent.
  const conversation = await world.sessions.create('[call subagent {"description":"Wait","prompt":"\\u005bhold]"}]')
  const child = await world.request('[hold]')
  const ofOriginal = () => world.model.requests.filter(({ sessionId }) => sessionId === conversation.id).length
  const before = ofOriginal()

  const branch = await revise(conversation.id, 0, 'two')

  expect([child.aborted, ofOriginal(), await visible(conversation)]).toEqual([true, before, [branch.id]])
})

it.each(['0.2.1', '0.2.3'])('on %s an external sub-agent keeps its row, until an edit stops it', async release => {
  await dsh02('set', { release })
  const conversation = await world.sessions.create('one')
  await dsh02('startExternal', { sessionId: conversation.id })

  // The run also outlasts a reload of the plugin.
  await world.configure({ stopActivity: false })
  const second = await revise(conversation.id, 0, 'two')
  expect([second.obstacles, await dsh02('external')]).toEqual([['working'], [conversation.id]])

  await world.configure(undefined)
  const third = await revise(second.id, 0, 'three')
  expect([await dsh02('external'), await visible(conversation)]).toEqual([[], [third.id]])
  expect(world.model.requests.map(({ prompts }) => prompts)).toEqual([['one'], ['two'], ['three']])
})

describe('files', () => {
  async function withFiles() {
    const { id } = await world.sessions.create()
    await dsh02('promptWithFiles', { sessionId: id, text: 'read', files: { 'a.txt': 'alpha', 'b.txt': 'beta' } })
    return id
  }
  const upload = { type: 'file', name: 'c.txt', mediaType: 'text/plain', data: btoa('gamma') }

  it('are kept, removed and added in the editor', async () => {
    const tab = await world.open(await withFiles())
    await tab.openEditor(0)

    await tab.button('Remove a.txt').click()
    await tab.transfer(tab.textbox, ['drop'], upload, RED)
    await tab.textbox.fill('again')
    await tab.textbox.press('Enter')

    expect(await world.request('[b.txt: beta] [c.txt: gamma] again')).toMatchObject({ images: [RED.data] })
    await tab.page.getByText('2/2').waitFor()
    expect(await tab.message(0).innerText()).toContain('b.txt\nc.txt')
  })

  it('are dropped under `drop`, which also bars adding one', async () => {
    const id = await withFiles()
    await world.configure({ attachments: { files: 'drop' } })

    expect(await world.edit(id, 0, 'again', { added: [upload] })).toMatchObject({ code: 'adding-off' })
    await revise(id, 0, 'again')

    expect(lastPrompts()).toEqual(['again'])
  })

  it('make their message uneditable under `block`', async () => {
    const id = await withFiles()
    await world.configure({ attachments: { files: 'block' } })

    expect(await world.edit(id, 0, 'again')).toMatchObject({ code: 'not-editable', detail: 'attachments.files' })
  })
})

describe('images', () => {
  it('stay offloaded in the kept history, and are sent again with the edited message', async () => {
    const { id } = await world.sessions.create()
    for (const prompt of [
      [RED, text('one')],
      [BLUE, text('two')],
    ]) {
      await world.sessions.say(id, prompt)
      const targets = [{ seq: (await world.sessions.typed(id)).at(-1).seq, imageIndexes: [0] }]
      await dsh02('append', { sessionId: id, type: 'image/offload', data: { targets } })
    }

    await revise(id, 1, 'three')

    expect(await world.request('three')).toMatchObject({
      prompts: ['[red.png offloaded] one', 'three'],
      images: [BLUE.data],
    })
  })

  it('in the history do not bar a model that takes none, but those in the message do', async () => {
    const { id } = await world.sessions.create([RED, text('look')], 'two')

    expect(await world.edit(id, 0, 'again', { model: TEXT_MODEL })).toMatchObject({ code: 'no-images' })
    await revise(id, 1, 'three', { model: TEXT_MODEL })

    expect(lastPrompts()).toEqual(['[red.png omitted] look', 'three'])
  })

  it('come back to the composer with the queued message that had them', async () => {
    const { id } = await world.sessions.create()
    await world.sessions.prompt(id, 'one [hold]')
    await world.sessions.prompt(id, [GREEN, text('queued')])
    const tab = await world.open(id)

    await tab.edit(0, 'two')
    await tab.page.locator('[data-composer-seat] img').waitFor()
    await tab.composer.press('Enter')

    expect((await world.request('queued')).images).toEqual([GREEN.data])
  })
})

describe('archiving', () => {
  /** Gives a session a worktree with a git-ignored file, and gives that file. */
  async function addWorktree({ id, path }) {
    const data = { path: join(path, 'worktree'), branch: 'work', baseCommit: 'abc', repositoryRoot: path }
    await mkdir(data.path)
    await writeFile(join(data.path, '.env'), 'ignored by git')
    await dsh02('append', { sessionId: id, type: 'plugin:worktree/created', data })
    return join(data.path, '.env')
  }

  it('carries the pin to the new version, and back on a switch', async () => {
    const { id } = await world.sessions.create('one')
    await dsh02('pin', { sessionId: id })

    const branch = await revise(id, 0, 'two')
    expect(await dsh02('pinned')).toEqual([branch.id])
    await switchTo(id, branch.id)
    expect(await dsh02('pinned')).toEqual([id])
  })

  it('spares an original whose worktree the new version lacks, which DSH would delete', async () => {
    const conversation = await world.sessions.create('make a worktree')
    const ignored = await addWorktree(conversation)

    const branch = await revise(conversation.id, 0, 'do not')

    expect([existsSync(ignored), branch.obstacles]).toEqual([true, ['worktree']])
    await dsh02('archive', { sessionId: conversation.id })
    expect(existsSync(ignored)).toBe(false)
  })

  it('hides an original whose worktree the new version holds, but not on a switch to one that lacks it', async () => {
    const conversation = await world.sessions.create('one')
    const owner = await revise(conversation.id, 0, 'make a worktree')
    const ignored = await addWorktree({ ...conversation, id: owner.id })
    await world.sessions.say(owner.id, 'two')

    const heir = await revise(owner.id, 1, 'three')
    expect([existsSync(ignored), await visible(conversation)]).toEqual([true, [heir.id]])
    await switchTo(owner.id, heir.id)
    const obstacles = await switchTo(conversation.id, owner.id)

    expect([existsSync(ignored), obstacles]).toEqual([true, ['worktree']])
  })

  it.each([{ missing: ['sessionProjections'] }, { release: '0.2.0' }])(
    'spares an original whose worktree cannot be read, with %j',
    async settings => {
      const conversation = await world.sessions.create('make a worktree')
      await addWorktree(conversation)
      await dsh02('set', settings)

      expect((await revise(conversation.id, 0, 'do not')).obstacles).toEqual(['worktree'])
    },
  )

  it('names a schedule that no turn set in the plan, until it is deleted', async () => {
    const { id } = await world.sessions.create('one')
    await dsh02('schedule', { sessionId: id })
    expect((await world.plan(id, 0)).leftBehind).toMatchObject([{ kind: 'schedule' }])

    await dsh02('archive', { sessionId: id, stopActivity: true })

    expect((await world.plan(id, 0)).leftBehind).toEqual([])
  })

  it("stops an original's turn but spares its schedule, which DSH's own stop would delete", async () => {
    const conversation = await world.sessions.create()
    await dsh02('schedule', { sessionId: conversation.id })
    await world.sessions.prompt(conversation.id, 'one [hold]')
    const turn = await world.request('one [hold]')

    const branch = await revise(conversation.id, 0, 'two')

    expect([await dsh02('scheduled'), branch.obstacles, turn.aborted]).toEqual([[conversation.id], ['working'], true])
    await expect(dsh02('archive', { sessionId: conversation.id })).rejects.toThrow('is active')
    await dsh02('archive', { sessionId: conversation.id, stopActivity: true })
    expect(await dsh02('scheduled')).toEqual([])
  })

  it("leaves a version in the sidebar once the user has brought it back with DSH's own Unarchive", async () => {
    const conversation = await world.sessions.create('one')
    const second = await revise(conversation.id, 0, 'two')

    await dsh02('unarchive', { sessionId: conversation.id })
    const third = await revise(second.id, 0, 'three')

    expect(await visible(conversation)).toEqual([conversation.id, third.id].toSorted())
  })

  it('loses no message that reaches a hidden version, though DSH drops one for an archived session', async () => {
    const archivedByUser = await world.sessions.create('one')
    await dsh02('archive', { sessionId: archivedByUser.id })
    await world.sessions.say(archivedByUser.id, 'dropped')
    expect(lastPrompts()).toEqual(['one'])
    const conversation = await world.sessions.create('one')
    await revise(conversation.id, 0, 'two')

    await world.sessions.prompt(conversation.id, 'late [hold]')

    expect((await world.request('late [hold]')).prompts).toEqual(['one', 'late [hold]'])
    expect(await visible(conversation)).toContain(conversation.id)
  })

  it('loses no message that reaches a version while it is being archived', async () => {
    const conversation = await world.sessions.create('one')
    await dsh02('set', { promptWhileArchiving: 'late [hold]' })

    await revise(conversation.id, 0, 'two')

    expect((await world.request('late [hold]')).prompts).toEqual(['one', 'late [hold]'])
    expect(await visible(conversation)).toContain(conversation.id)
  })
})

describe('the official row', () => {
  it.each(['0.2.0', '0.2.1'])('is wrapped in the shape that it has in %s', async row => {
    const { id } = await world.sessions.create([RED, text('look here')])
    const tab = await openWith(id, { row })
    await tab.message(0).locator('[data-clock=start]').getByRole('button', { name: 'Edit message' }).waitFor()

    await tab
      .message(0)
      .getByText('look here')
      .dblclick({ position: { x: 5, y: 5 } })
    await tab.page.keyboard.type('see')
    await tab.page.keyboard.press('Enter')

    await tab.reply('see here').waitFor()
    await tab.message(0).locator('img').waitFor()
    expect([...tab.warnings, ...tab.errors]).toEqual([])
  })

  it('keeps what another plugin draws above a user message, and draws none above a steering one', async () => {
    const { id } = await world.sessions.create()
    await world.sessions.prompt(id, 'one [hold]')
    await world.request('one [hold]')
    await world.sessions.prompt(id, 'steer', 'steer')
    world.model.release()
    await world.sessions.idle(id)

    const tab = await openWith(id, { decoration: 'Sent from a phone' })
    await tab.button('Edit message', tab.message('steer')).waitFor()
    await tab.button('Edit message', tab.message('one')).waitFor()

    const decorated = (await tab.messages.allInnerTexts()).map(row => row.includes('Sent from a phone'))
    expect(decorated).toEqual([true, false])
    expect([...tab.warnings, ...tab.errors]).toEqual([])
  })
})

describe('the page', () => {
  it("compares replies as Markdown, goes back to the chat without paging it all in, and hides a fork's divider", async () => {
    const { id } = await world.sessions.create('far above', ...Array(26).fill('filler'), 'see\n```\nold code\n```')
    const tab = await world.open((await revise(id, -1, 'new')).id)
    await tab.page.getByRole('tab', { name: 'Versions' }).click()

    for (const version of ['1/2', '2/2']) await tab.page.getByRole('checkbox', { name: `Compare ${version}` }).check()
    await tab.page.getByRole('article').locator('pre').getByText('old code').waitFor()
    await tab.page.getByRole('treeitem', { name: /Current/ }).click()
    await tab.message('new').waitFor()
    expect(await tab.message('far above').count()).toBe(0)

    // As client/ui-chat/src/client/conversation-nodes/inherited-history.ts at 3a39e013 has it drawn at each cut.
    const divider = '<div data-chat-flow-kind="inherited-history">Inherited</div>'
    await tab.message('new').evaluate((row, html) => row.insertAdjacentHTML('beforebegin', html), divider)
    expect(await tab.page.getByText('Inherited').isVisible()).toBe(false)
    await tab.page.locator('.ce-arrows').evaluate(arrows => arrows.remove())
    expect(await tab.page.getByText('Inherited').isVisible()).toBe(true)
  })
})

describe('the endpoint', () => {
  it.each([
    ['text/plain', '{}', 415],
    ['application/json', '{"payload":', 400],
  ])('refuses %s with the body %s', async (type, body, status) => {
    const request = { method: 'POST', headers: { 'content-type': type }, body }
    expect((await fetch(new URL('/api/chat-edit/status', world.dsh.url), request)).status).toBe(status)
  })
})

it('names and stops the job of a kept turn where it cannot be handed over, and Settings says why', async () => {
  await dsh02('set', { missing: ['jobs.store'] })
  const { id, pid } = await agentsAtWork(world).conversationWithJob()
  expect((await world.plan(id, 1)).work).toMatchObject([{ kind: 'job' }])

  const version = await world.editAndArrive(id, 1, 'changed')

  expect(isAlive(pid)).toBe(false)
  const settings = await (await world.open(version.id)).openSettings()
  for (const gap of ['cannot hand them over', 'Ratings are not copied']) await settings.getByText(gap).waitFor()
})
