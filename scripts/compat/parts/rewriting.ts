// The three rewrites. They share one conversation.
import { en } from '../../../src/client/text/en.ts'
import { expect, needTools, skipIf } from '../steps.ts'

function needRewrites({ status }) {
  skipIf(!status.config.editable.replies, 'editable.replies is off.')
  skipIf(status.gaps.includes('rewriting'), en['gap-rewriting'])
}

export const REWRITING = {
  async 'A reply can be corrected, and later turns stay'(run) {
    needRewrites(run)
    const { tab, model } = run
    await tab.newSession()
    await tab.say('say-wrong', 'say-needless')
    await tab.choose(0, 'Correct reply')
    await tab.page.getByRole('textbox', { name: 'Corrected reply' }).fill('Put right')
    await tab.button('Save').click()
    await tab.page.getByText('Corrected by you').waitFor()
    await tab.say('say-later')
    const replies = () => model.requests.at(-1).texts.filter(text => /^(Reply to|Put right)/.test(text))
    await expect('The replies that the model got', replies, ['Put right', 'Reply to: say-needless'])
  },

  async 'A turn can be removed, and later turns stay'(run) {
    needRewrites(run)
    const { tab, model } = run
    await tab.choose(1, 'Remove turn')
    await tab.message('say-later').getByText('2/2').waitFor()
    await tab.say('say-next')
    await expect('The prompts', () => model.requests.at(-1).prompts, ['say-wrong', 'say-later', 'say-next'])
  },

  async 'A turn can be redone from a step, without the steps before it'(run) {
    needRewrites(run)
    needTools(run, 'write')
    const { tab, model } = run
    model.calls['say-steps'] = ['step-one', 'step-two'].map(name => ['write', { file_path: name, content: 'text' }])
    await tab.say('say-steps')
    const before = model.requests.length
    const shownSteps = async () => (await tab.unfoldSteps()) && tab.button('Redo from here').count()
    await expect('Buttons to redo two calls and the reply', shownSteps, 3)
    await tab.button('Redo from here').nth(1).click()
    const form = tab.page.getByRole('form', { name: 'Redo from here' })
    await form.getByRole('textbox', { name: 'Guidance' }).fill('say-otherwise')
    await tab.button('Redo', form).click()
    await tab.reply('say-otherwise').waitFor()
    // A note may name the file that the second step left.
    const steps = ({ texts }) => [
      ...new Set(
        texts
          .join('\n')
          .replace(/still on disk.*/g, '')
          .match(/step-(one|two)/g),
      ),
    ]
    await expect('The steps that the model got', () => model.requests.slice(before).map(steps), [['step-one']])
  },
}
