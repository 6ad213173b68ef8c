// What every other part needs. The parts use the command line, the page and the model's requests, and none of DSH's
// HTTP API, which differs by line.
import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { en } from '../../../src/client/text/en.ts'
import { launchBrowser } from '../../../test/harness/browser.ts'
import { createDsh, projectRoot } from '../../../test/harness/dsh.ts'
import { obtainDsh } from '../install.ts'
import { startModel } from '../model.ts'
import { openPage } from '../page.ts'
import { edit, expect, start } from '../steps.ts'

/** A failed command's message has its stderr, but pnpm gives its reason on stdout. */
function withOutput(error) {
  throw new Error(`${error.message}${error.stdout ?? ''}`)
}

/** A file and a skill, there before DSH first looks for any. */
async function furnish(workspace) {
  const skill = join(workspace, '.agents', 'skills', 'proofread')
  await mkdir(skill, { recursive: true })
  await writeFile(join(skill, 'SKILL.md'), '---\nname: proofread\ndescription: Proofreads.\n---\nRead with care.')
  await writeFile(join(workspace, 'notes.txt'), 'old')
}

export const FOUNDATIONS = {
  async 'DSH installs'(run) {
    Object.assign(run, await obtainDsh(run).catch(withOutput))
    return `Version ${run.version}`
  },

  async 'DSH accepts the plugin, and starts with it'(run) {
    run.model = await startModel()
    run.cleanups.push(run.model.close)
    // Over SSH, DSH asks for a folder in the page instead of in a dialog of the desktop's.
    run.dsh = await createDsh({ modelUrl: run.model.url, bin: run.bin, env: { SSH_TTY: 'none' } })
    run.cleanups.push(run.dsh.remove)
    await run.dsh.plugin('add', projectRoot).catch(withOutput)
    // Later releases have a model that takes images.
    if (run.version.startsWith('0.1.0')) await run.dsh.writePatch([])
    await furnish(run.dsh.workspace)
    await start(run)
  },

  async 'The page loads, and a plain conversation works'(run) {
    const browser = await launchBrowser()
    run.cleanups.push(() => browser.close())
    run.context = await browser.newContext({ locale: 'en-US', viewport: { width: 1400, height: 900 } })
    run.tab = await openPage(run.context, run.dsh)
    await run.tab.addWorkspace(run.dsh.workspace)
    await run.tab.say('say-one', 'say-two', 'say-three')
  },

  async 'The host offers every service that an edit needs'(run) {
    const { tab, dsh } = run
    const { code, status } = tab.statuses.at(-1) ?? {}
    const printed = dsh.output.match(/^.*chat-edit.*$/gm) ?? []
    if (!code) throw new Error('The browser half did not start.')
    if (!status) throw new Error([`The endpoint answered with HTTP ${code}.`, ...printed].join('\n'))
    const problems = [...status.missing.map(name => `Missing: ${name}`), ...status.storageProblems]
    if (problems.length > 0) throw new Error(problems.join('\n'))
    run.status = status
    return [`The ${status.line} adapter is in use`, ...status.gaps.map(gap => en[`gap-${gap}`])].join('\n')
  },

  async 'The page offers every service, slot and prop'({ tab }) {
    await expect('Pencils', () => tab.button('Edit message').count(), 3)
  },

  async 'An edit sends the history before the message, then the new text, once'(run) {
    const { requests } = run.model
    const before = requests.length
    await edit(run, 'say-two', 'say-changed')
    await expect('The requests', () => requests.slice(before).map(({ prompts }) => prompts), [
      ['say-one', 'say-changed'],
    ])
  },
}
