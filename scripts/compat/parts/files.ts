// Recording and restoring files, and the note. Each part starts its own conversation.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { edit, expect, needTools, send, skipIf } from '../steps.ts'

/** Has a turn make a file with one tool call, and gives the way to tell whether it is there. */
async function makeFile(run, name, call) {
  const { tab, model, dsh, status } = run
  skipIf(status.config.files.record === 'off', 'files.record is off.')
  needTools(run, call[0])
  model.calls[`say-${name}`] = [call]
  await tab.newSession()
  await tab.say(`say-${name}`)
  const exists = () => existsSync(join(dsh.workspace, name))
  await expect(`The file is there, after "${model.requests.at(-1).texts.at(-1)}"`, exists, true)
  return exists
}

export const FILES = {
  async "An edit takes back a file tool's change, and that can be undone"(run) {
    const { tab } = run
    const exists = await makeFile(run, 'written', ['write', { file_path: 'written', content: 'text' }])
    await tab.openEditor('say-written')
    await tab.editor.getByRole('switch', { name: 'Restore files' }).check()
    await tab.editor.getByText('Files to restore: written.').waitFor()
    await send(run, 'say-unwritten')
    await expect('The file is there after the restore', exists, false)
    await tab.button('Undo restore', tab.page.getByRole('region', { name: 'Files', exact: true })).click()
    await expect('The file is there after the undo', exists, true)
  },

  async "A command's change is recorded, and a note tells the model that it was left"(run) {
    const { config } = run.status
    skipIf(config.files.record !== 'all' || !config.tellModel, 'It needs files.record: all, and tellModel.')
    await makeFile(run, 'echoed', ['bash', { command: 'echo text > echoed', description: 'Write' }])
    const { texts } = await edit(run, 'say-echoed', 'say-left')
    await expect('The note names', () => /still on disk: (.*)/.exec(texts.join('\n'))?.[1], '"echoed"')
    await run.tab.page.getByText('What differs from this version’s history').first().waitFor({ state: 'attached' })
  },
}
