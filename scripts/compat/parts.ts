// The parts of the contract with DSH, in order. Each throws if it does not hold, and may give a line to print.
// They use the command line, the page and the model's requests, and none of DSH's HTTP API, which differs by line.
import { setTimeout as delay } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import { launchBrowser } from '../../test/harness/browser.ts'
import { createDsh, projectRoot } from '../../test/harness/dsh.ts'
import { RED } from '../../test/harness/images.ts'
import { until } from '../../test/harness/sessions.ts'
import { obtainDsh } from './install.ts'
import { startModel } from './model.ts'
import { openPage } from './page.ts'

async function expect(what, read, wanted) {
  let found
  await until(async () => isDeepStrictEqual((found = await read()), wanted), 10_000).catch(() => {
    throw new Error(`${what}: expected ${JSON.stringify(wanted)}, found ${JSON.stringify(found)}`)
  })
}

/** A failed command's message has its stderr, but pnpm gives its reason on stdout. */
function withOutput(error) {
  throw new Error(`${error.message}${error.stdout ?? ''}`)
}

async function start({ dsh, flags }) {
  const timeout = delay(90_000, 'late', { ref: false })
  if ((await Promise.race([dsh.start(...flags), timeout])) === 'late')
    throw new Error(`DSH printed no URL in 90 s:\n${dsh.output}`)
}

/** Sends the open editor with `text`, and gives the one request that the model got for it. */
async function send({ tab, model }, text) {
  const before = model.requests.length
  await tab.textbox.fill(text)
  await tab.textbox.press('Enter')
  await tab.reply(text).or(tab.editor.getByRole('alert')).first().waitFor()
  if (await tab.editor.isVisible()) throw new Error('The edit was refused.')
  await expect('Requests to the model', () => model.requests.length - before, 1)
  return model.requests.at(-1)
}

async function edit(run, message, text) {
  await run.tab.openEditor(message)
  return send(run, text)
}

/** If one of these fails, all that follow it are skipped. */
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
    await start(run)
  },

  async 'The page loads, and a plain conversation works'(run) {
    const browser = await launchBrowser()
    run.cleanups.push(() => browser.close())
    run.tab = await openPage(browser, run.dsh)
    await run.tab.addWorkspace(run.dsh.workspace)
    await run.tab.say('say-one', 'say-two', 'say-three')
  },

  async 'The host offers every service that an edit needs'({ tab, dsh }) {
    const { code, status } = tab.statuses.at(-1) ?? {}
    const printed = dsh.output.match(/^.*chat-edit.*$/gm) ?? []
    if (!code) throw new Error('The browser half did not start.')
    if (!status) throw new Error([`The endpoint answered with HTTP ${code}.`, ...printed].join('\n'))
    const problems = [...status.missing.map(name => `Missing: ${name}`), ...status.storageProblems]
    if (problems.length > 0) throw new Error(problems.join('\n'))
    return `The ${status.line} adapter is in use`
  },

  async 'The page offers every service, slot and prop'({ tab }) {
    await expect('Pencils', () => tab.button('Edit message').count(), 3)
  },

  async 'An edit sends the history before the message, then the new text, once'(run) {
    const { prompts } = await edit(run, 'say-two', 'say-changed')
    await expect('The prompts', () => prompts, ['say-one', 'say-changed'])
  },
}

/** The first four go on with the conversation above. The others start their own. */
export const FEATURES = {
  'The conversation keeps its title and one sidebar row': ({ tab }) =>
    expect('Sidebar rows', () => tab.sidebarRows('say-one'), 1),

  async 'The arrows lead back to the original, and unsent text comes along'({ tab }) {
    await tab.type('unsent')
    await tab.button('Previous version').click()
    await tab.reply('say-three').waitFor()
    await expect('The composer', tab.composerText, 'unsent')
    await expect('Sidebar rows', () => tab.sidebarRows('say-one'), 1)
  },

  async 'Versions outlast a restart, and have their tab'(run) {
    const { dsh, tab } = run
    await dsh.stop()
    await start(run)
    await tab.page.goto(dsh.url)
    await tab.button('Next version').waitFor()
    await tab.page.getByRole('tab', { name: 'Versions' }).click()
    await tab.page.getByRole('tree', { name: 'Versions' }).getByText('say-changed').waitFor()
    await tab.page.getByRole('tab', { name: 'Chat' }).click()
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
    const { tab } = run
    await tab.newSession()
    await tab.transfer(tab.composer, ['paste'], RED)
    await tab.page.locator('[data-composer-seat] img').waitFor()
    await tab.say('say-look')
    const { prompts, images } = await edit(run, 'say-look', 'say-see')
    await expect('The request', () => ({ prompts, images }), { prompts: ['say-see'], images: 1 })
  },

  async 'An edit stops the running turn, and uses the model chosen for it'(run) {
    const { tab, model } = run
    await tab.newSession()
    await tab.say('say-forever')
    const running = model.requests.at(-1)
    await tab.openEditor('say-forever')
    await tab.editor.getByRole('combobox', { name: 'Model' }).selectOption({ label: 'DeepSeek-V4-Pro · High' })
    const request = await send(run, 'say-instead')
    await expect('The old turn was stopped', () => running.aborted, true)
    await expect('The model', () => request.model, 'deepseek-v4-pro')
  },

  'The plugin gave no warning, and the page threw no error': ({ tab }) =>
    expect('Warnings and errors', () => tab.warnings.length + tab.errors.length, 0),
}
