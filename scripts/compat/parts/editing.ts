// Editing itself. The first three go on with the conversation of the foundations.
import { RED } from '../../../test/harness/images.ts'
import { edit, expect, send } from '../steps.ts'

export const EDITING = {
  'The conversation keeps its title and one sidebar row': ({ tab }) =>
    expect('Sidebar rows', () => tab.sidebarRows('say-one'), 1),

  async 'The arrows lead back to the original, and unsent text comes along'({ tab }) {
    await tab.type('unsent')
    await tab.button('Previous version').click()
    await tab.reply('say-three').waitFor()
    await expect('The composer', tab.composerText, 'unsent')
    await expect('Sidebar rows', () => tab.sidebarRows('say-one'), 1)
  },

  async 'Settings restores an archived version'({ tab }) {
    try {
      await tab.button('Restore', await tab.openSettings()).click()
    } finally {
      await tab.page.keyboard.press('Escape')
    }
    await expect('Sidebar rows', () => tab.sidebarRows('say-one'), 2)
  },

  async 'A first message can be edited, and keeps its image'(run) {
    const { tab, model } = run
    await tab.newSession()
    await tab.transfer(tab.composer, ['paste'], RED)
    await tab.page.locator('[data-composer-seat] img').waitFor()
    await tab.say('say-look')
    const before = model.requests.length
    await edit(run, 'say-look', 'say-see')
    const sent = () => model.requests.slice(before).map(({ prompts, images }) => ({ prompts, images }))
    await expect('The requests', sent, [{ prompts: ['say-see'], images: 1 }])
  },

  async 'An edit stops the running turn, and uses the model chosen for it'(run) {
    const { tab, model } = run
    await tab.newSession()
    await tab.say('say-forever')
    const running = model.requests.at(-1)
    const before = model.requests.length
    await tab.openEditor('say-forever')
    await tab.editor.getByRole('combobox', { name: 'Model' }).selectOption({ label: 'DeepSeek-V4-Pro · High' })
    await send(run, 'say-instead')
    await expect('The old turn was stopped', () => running.aborted, true)
    await expect('The model', () => model.requests.slice(before).map(request => request.model), ['deepseek-v4-pro'])
  },
}
