// Rewrites on the stand-in for DSH 0.2, whose fork can only copy the start of a log.
import { expect, it } from 'vitest'
import { useStandIn } from './stand-in.ts'

const { world, dsh02, visible } = useStandIn()

it('refuses a version whose history DSH did not take as given, and leaves the original its row', async () => {
  const conversation = await world.sessions.create('one', 'two')
  await dsh02('set', { seed: 'altered' })

  expect((await world.rewrite('correct', conversation.id, 0, { text: 'Corrected.' })).code).toBe('unverified')
  expect(await visible(conversation)).toEqual([conversation.id])
})

it('offers only a redo where no session can be seeded, and Settings says why', async () => {
  await dsh02('set', { missing: ['agents.create'] })
  const { id } = await world.sessions.create('one', '[steps 1]')
  expect((await world.rewrite('remove', id, 0)).code).toBe('cannot-rewrite')
  const redone = await world.rewriteAndArrive('redo', id, 1, { text: 'Just answer.' })
  expect(world.model.requests.at(-1).prompts).toEqual(['one', '[steps 1]', 'Just answer.'])
  const tab = await world.open(redone)

  await tab.button('More actions').first().click()

  await expect.poll(() => tab.page.getByRole('menuitem').allTextContents()).toEqual(['Retry with…'])
  await tab.page.keyboard.press('Escape')
  await (await tab.openSettings()).getByText('Replies cannot be corrected').waitFor()
})
