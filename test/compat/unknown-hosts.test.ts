// Hosts that are neither line: the edit stops with a message that names what is missing, and DSH's page works.
import { describe, expect, it } from 'vitest'
import { useStandIn } from './stand-in.ts'

const { world, dsh02, revise, visible, openWith } = useStandIn()

/** Tries an edit on a host with `settings`, checks that nothing came of it, and gives the message. */
async function refusal(settings, index, conversation) {
  const { id, ...rest } = conversation ?? (await world.sessions.create('one', 'two'))
  await dsh02('set', settings)
  world.model.requests.length = 0

  const result = await world.edit(id, index, 'changed')

  expect([result.ok, world.model.requests, await visible(rest)]).toEqual([false, [], [id]])
  return result.message
}

describe('the host half', () => {
  it.each([0, 1])('sends nothing and leaves no row when the fork rounds the cut of message %i forward', async index => {
    expect(await refusal({ fork: 'forward' }, index)).toContain('DSH did not cut where asked')
  })

  it.each([
    ['sessionController.fork', 'sessionController.fork'],
    ['sessionController', 'sessionController.resolveAgent'],
    ['sessionQuery', 'sessionQuery.observeSession'],
    ['workspaceRegistry.unarchiveSession', 'workspaceRegistry.unarchiveSession'],
  ])('names what is missing on a host without %s', async (missing, named) => {
    expect(await refusal({ missing: [missing] }, 1)).toContain(named)
  })

  it("names both ways to set a session's model on a host that has neither", async () => {
    const message = await refusal({ release: '0.2.0', missing: ['sessionController.agents'] }, 1)
    expect(message).toContain('DSH lacks agent.model and sessionController.agents')
  })

  it('does not carry out a planning request on a host where it cannot turn plan mode on', async () => {
    const conversation = await world.sessions.create('one')
    await world.sessions.command(conversation.id, '/plan')

    expect(await refusal({ missing: ['agentPresets'] }, 0, conversation)).toContain('DSH lacks planMode')
  })
})

describe('the page', () => {
  it.each(['uiWorkspace', 'workspaces'])('shows the official rows and chats on without the service %s', async name => {
    const { id } = await world.sessions.create('one')
    const tab = await openWith(id, { missing: [name] })

    await tab.composer.fill('two')
    await tab.composer.press('Enter')
    await tab.reply('two').waitFor()

    await expect.poll(() => tab.warnings).toEqual([expect.stringContaining(name)])
    expect([await tab.messages.count(), await tab.button('Edit message').count(), tab.errors]).toEqual([2, 0, []])
  })

  it('names what the host half lacks in Settings, and still restores an original', async () => {
    const conversation = await world.sessions.create('one')
    const branch = await revise(conversation.id, 0, 'two')
    await dsh02('set', { missing: ['sessionController'] })
    const tab = await world.open(branch.id)

    const settings = await tab.openSettings()
    await settings.getByText('DSH lacks sessionController.fork').waitFor()
    await tab.button('Restore', settings).first().click()

    await expect.poll(() => visible(conversation)).toHaveLength(2)
    expect([await tab.button('Edit message').count(), tab.errors]).toEqual([0, []])
  })
})
