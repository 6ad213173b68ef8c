// The README's own commands, run by a shell in a fresh clone whose path holds a space and Chinese.
import { exec, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdtempSync, readFileSync, statSync } from 'node:fs'
import { appendFile, copyFile, rename, rm, symlink } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { promisify } from 'node:util'
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest'
import { launchBrowser, openTab } from '../harness/browser.ts'
import { cloneInto, commandIn, run } from '../harness/clone.ts'
import { projectRoot } from '../harness/dsh.ts'
import { useWorld } from '../harness/world.ts'

const INSTALL = commandIn('README.md', '--profile web add')
const REMOVE = commandIn('README.md', '--profile web remove')
const PNPM = { 10: '10.34.11', 11: '11.29.2', 12: '12.31.0' }

const folder = mkdtempSync(join(tmpdir(), 'dsh-chat-edit-'))
const clone = join(folder, 'My Projects', '项目')
const dshPackages = join('test', 'dsh', 'node_modules')

/** Gives what the command printed. */
async function shell(command, { home, pnpm, cwd = clone }) {
  const tools = [join(folder, `pnpm-${pnpm}`, 'node_modules'), join(projectRoot, dshPackages)]
  const PATH = [...tools.map(packages => join(packages, '.bin')), process.env.PATH].join(delimiter)
  const env = { ...process.env, PATH, DSH_HOME: home, DSH_TELEMETRY_DISABLED: '1' }
  return (await promisify(exec)(command, { cwd, env })).stdout
}

const installPnpm = ([major, version]) => run(folder, 'npm', 'install', '--prefix', `pnpm-${major}`, `pnpm@${version}`)

beforeAll(() => Promise.all([cloneInto(clone), ...Object.entries(PNPM).map(installPnpm)]))
afterAll(() => rm(folder, { recursive: true }))

it('has the same commands in Chinese', () => {
  expect(['add', 'remove'].map(verb => commandIn('README.zh.md', `--profile web ${verb}`))).toEqual([INSTALL, REMOVE])
})

describe('with pnpm 10', () => {
  const world = useWorld({
    async install({ home }) {
      expect(await shell(INSTALL, { home, pnpm: 10 })).toContain(`pnpm v${PNPM[10]}`)
      await rename(clone, `${clone} moved`)
    },
  })
  afterAll(() => rename(`${clone} moved`, clone))

  it('installs a plugin that edits without the clone, and removes it, leaving plain sessions that continue', async () => {
    const { dsh, sessions } = world
    const { id } = await sessions.create('one', 'two')
    const tab = await world.open(id)
    await tab.edit(1, 'three')
    await tab.reply('three').waitFor()
    const edited = await tab.current()
    await tab.edit(0, 'anew')
    await tab.reply('anew').waitFor()
    const versions = [id, edited, await tab.current()]

    await (await tab.openSettings()).getByRole('button', { name: 'Show all in the sidebar' }).click()
    await expect.poll(async () => (await dsh.api('workspace.list')).archivedSessionIds).toEqual([])
    await dsh.stop()
    await shell(REMOVE, { home: dsh.home, pnpm: 10, cwd: folder })
    await dsh.start()
    await tab.page.reload()

    await tab.reply('anew').waitFor()
    expect(await tab.button('Edit message').count()).toBe(0)
    for (const sessionId of versions) await sessions.say(sessionId, 'more')
    expect(world.model.requests.slice(-3).map(request => request.prompts)).toEqual([
      ['one', 'two', 'more'],
      ['one', 'three', 'more'],
      ['anew', 'more'],
    ])
  })
})

describe.each([11, 12])('with pnpm %i', pnpm => {
  const user = { home: join(folder, `家 ${pnpm}`), pnpm }
  const rows = () => shell('dsh --profile web --dump-config', user)

  it('installs the plugin', async () => {
    expect(await shell(INSTALL, user)).toContain(`pnpm v${PNPM[pnpm]}`)
    expect(await rows()).toContain('name: dsh-chat-edit')
    expect(statSync(join(user.home, 'data', 'chat-edit')).mode & 0o777).toBe(0o700)
  })

  if (pnpm === 11)
    it('updates it by the same command, though the version number has not changed', async () => {
      await appendFile(join(clone, 'cordis.patch.yml'), '- { id: chat-edit, config: { later: commit } }\n')
      onTestFinished(() => copyFile(join(projectRoot, 'cordis.patch.yml'), join(clone, 'cordis.patch.yml')))
      await shell(INSTALL, user)
      expect(await rows()).toContain('later: commit')
    })

  it('removes it', async () => {
    await shell(REMOVE, user)
    expect(await rows()).not.toContain('chat-edit')
  })
})

it('serves a sample on `npm start` that works as it says, and deletes its scratch home on Ctrl+C', async () => {
  await symlink(join(projectRoot, dshPackages), join(clone, dshPackages))
  const env = { ...process.env, DEEPSEEK_API_KEY: undefined }
  // In a group of its own, since a terminal sends Ctrl+C to the whole group.
  const demo = spawn(commandIn('README.md', 'npm start'), { shell: true, cwd: clone, env, detached: true })
  const closed = once(demo, 'close')
  const interrupt = () => (demo.stdout.closed ? closed : process.kill(-demo.pid, 'SIGINT') && closed)
  onTestFinished(interrupt)
  let output = ''
  for (const stream of [demo.stdout, demo.stderr]) stream.setEncoding('utf8').on('data', text => (output += text))
  await expect.poll(() => output, { timeout: 80_000 }).toContain('Ctrl+C')
  const [, home, url, title, project] = /home: (.+?)\n.*Open (\S+).*?"(.+?)".*files in (.+?)\.\n/s.exec(output)
  expect(existsSync(join(project, 'SALE.md'))).toBe(true)

  const browser = await launchBrowser()
  onTestFinished(() => browser.close())
  const tab = await openTab(await browser.newContext({ locale: 'en-US' }), { url })
  await tab.page.getByText(title).first().click()
  await tab.openEditor('Halve')
  await tab.editor.getByRole('switch', { name: 'Restore files' }).click()
  await tab.textbox.fill((await tab.textbox.inputValue()).replace('Halve', 'Double'))
  await tab.textbox.press('Enter')
  await expect.poll(() => readFileSync(join(project, 'menu.js'), 'utf8')).toMatch(/price: 4 .*price: 6 /s)
  expect(existsSync(join(project, 'SALE.md'))).toBe(false)
  await interrupt()

  expect(existsSync(home)).toBe(false)
  await expect(fetch(url)).rejects.toThrow('fetch failed')
})
