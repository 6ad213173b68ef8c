// What a new version gets from the kept turns. Each part starts its own conversation.
import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { en } from '../../../src/client/text/en.ts'
import { edit, expect, needTools, skipIf } from '../steps.ts'

export const INHERITING = {
  async 'A file that a kept turn read needs no second read'(run) {
    needTools(run, 'read', 'edit')
    const { tab, model, dsh } = run
    model.calls['say-read'] = [['read', { file_path: 'notes.txt' }]]
    model.calls['say-amend'] = [['edit', { file_path: 'notes.txt', old_string: 'old', new_string: 'new' }]]
    await tab.newSession()
    await tab.say('say-read', 'say-typo')
    const { texts } = await edit(run, 'say-typo', 'say-amend')
    await expect(`The file, after "${texts.at(-1)}"`, () => readFile(join(dsh.workspace, 'notes.txt'), 'utf8'), 'new')
  },

  async "A kept turn's job runs on, and reports to the new version"(run) {
    const { tab, model, dsh, status } = run
    skipIf(status.gaps.includes('jobs'), en['gap-jobs'])
    needTools(run, 'bash')
    const command = 'until test -e done -o ! -e notes.txt; do sleep 0.1; done'
    model.calls['say-job'] = [['bash', { command, description: 'Wait', run_in_background: true }]]
    await tab.newSession()
    await tab.say('say-job', 'say-typo')
    await edit(run, 'say-typo', 'say-fixed')
    const before = model.requests.length
    await writeFile(join(dsh.workspace, 'done'), '')
    const told = ({ prompts, texts }) => [
      prompts.at(-1),
      /background job .*(completed|killed|failed)/.exec(texts.at(-1))?.[1],
    ]
    await expect("Told of the job's end", () => model.requests.slice(before).map(told), [['say-fixed', 'completed']])
  },

  async 'A goal goes on in the new version, and not in the original'(run) {
    needTools(run, 'create_goal')
    const { tab, model } = run
    const roundsAfter = prompt =>
      model.requests.filter(({ prompts }) => prompts.includes(prompt) && prompts.at(-1) === 'say-round-forever')
    model.calls['say-goal'] = [['create_goal', { objective: 'say-round-forever' }]]
    await tab.newSession()
    await tab.say('say-goal')
    await tab.reply('say-round-forever').waitFor()
    await tab.submit('say-aside')
    // The message waits for a round to end.
    const hasAside = () => model.requests.some(({ prompts }) => prompts.includes('say-aside'))
    await expect('The message was sent', () => hasAside() || model.release(), true)
    const running = prompt => roundsAfter(prompt).filter(({ aborted }) => aborted === undefined).length
    await expect('Rounds running before the edit', () => running('say-aside'), 1)
    await edit(run, 'say-aside', 'say-onward')
    await expect('Rounds running in each version', () => ['say-aside', 'say-onward'].map(running), [0, 1])
  },
}
