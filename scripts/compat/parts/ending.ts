// What must hold after all the rest.
import { edit, expect, start } from '../steps.ts'

export const ENDING = {
  // The open conversation is the rewritten one, which has a note. DSH checks a log most strictly when it loads it.
  async 'Versions outlast a restart, have their tab, and can go on'(run) {
    const { dsh, tab, model } = run
    const { prompts } = await edit(run, -1, 'say-before')
    await dsh.stop()
    await start(run)
    await tab.page.goto(dsh.url)
    await tab.button('Previous version', tab.message('say-before')).waitFor()
    await tab.showTab('Versions')
    await tab.versions.filter({ hasText: 'before' }).waitFor()
    await tab.showTab('Chat')
    await tab.say('say-after')
    await expect('The prompts', () => model.requests.at(-1).prompts, [...prompts, 'say-after'])
  },

  'The plugin gave no warning, and the page threw no error': ({ tab, dsh }) =>
    expect(
      'Warnings and errors',
      () => [...tab.warnings, ...tab.errors, ...(dsh.output.match(/\[chat-edit\].*/g) ?? [])],
      [],
    ),
}
