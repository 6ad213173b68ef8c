// What a browser really saved, in each format, beside the home that the first release wrote. Both samples are frozen.
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { projectRoot } from '../harness/dsh.ts'
import { installReleasedBrowser, installReleasedHome, RELEASED } from '../harness/released.ts'
import { useWorld } from '../harness/world.ts'

const world = useWorld({ install: dsh => Promise.all([installReleasedHome(dsh), dsh.plugin('add', projectRoot)]) })

const { drafted, unsent, cutShort, sent, queue } = RELEASED

async function openWith(sample) {
  const tab = await world.open(drafted.original.id, {}, context => installReleasedBrowser(context, world.dsh, sample))
  await tab.openEditor(0)
  return {
    ...tab,
    expectInComposer: text => expect.poll(() => tab.composer.inputValue()).toBe(text),
    async visit({ id, prompts }) {
      await tab.page.evaluate(
        sessionId => localStorage.setItem('dsh.sessions.current', JSON.stringify({ sessionId })),
        id,
      )
      await tab.page.reload()
      await tab.message(prompts.at(-1)).waitFor()
    },
  }
}

async function expectTheDraft(tab) {
  const { text, kept, added } = drafted.draft
  expect(await tab.textbox.inputValue()).toBe(text)
  const images = () =>
    tab.editor.locator('img').evaluateAll(all => all.filter(img => img.naturalWidth).map(img => img.alt))
  await expect.poll(images).toEqual([kept.name, added.name])
  await expect.poll(() => tab.editor.locator('option:checked').textContent()).toBe('DeepSeek-V4-Flash · Max')
}

it('reads format 2: a draft, unsent text, and a queue that the host had not yet let go of', async () => {
  const tab = await openWith(join(projectRoot, 'test/fixtures/browser-format-2.json'))
  await expectTheDraft(tab)

  await tab.visit(unsent.original)
  await tab.expectInComposer(unsent.text)
  await tab.visit(queue.edit)
  await tab.expectInComposer(queue.queued.map(({ text }) => text).join('\n\n'))
})

it('brings the drafts and the unsent text of format 1 over, once', async () => {
  const tab = await openWith()
  await expectTheDraft(tab)
  await tab.button('Cancel').click()
  await tab.draftsSaved()
  await tab.visit(drafted.original)
  expect(await tab.button('Edit message').getAttribute('aria-description')).toBeNull()

  await tab.visit(unsent.original)
  await tab.expectInComposer(unsent.text)
  await tab.composer.fill('rewritten')
  await tab.button('Next version').click()
  await tab.reply(unsent.edit.prompts[0]).waitFor()
  await tab.expectInComposer('rewritten')

  // This one's message never ran, so the original has the queue back, and still has the draft.
  await tab.visit(cutShort.original)
  await tab.expectInComposer(cutShort.queued[0].text)
  await tab.openEditor(1)
  expect(await tab.textbox.inputValue()).toBe(cutShort.draft.text)

  // This one became a version.
  await tab.visit(sent.edit)
  await tab.button('Previous version').click()
  await tab.message(1).getByText('1/2').waitFor()
  await expect.poll(() => tab.page.locator('[data-draft]').count()).toBe(0)
})
