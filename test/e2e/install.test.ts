// Each way to install is tried on a copy outside the checkout, in a DSH home of its own.
import { execFile } from 'node:child_process'
import { cp, mkdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { describe, expect, it } from 'vitest'
import { projectRoot } from '../harness/dsh.ts'
import { useWorld } from '../harness/world.ts'

const run = async (cwd, command, ...args) => (await promisify(execFile)(command, args, { cwd })).stdout.trim()

/** What git would hold: no dist/ and no node_modules/. */
async function copySource(dsh) {
  const folder = join(dsh.folder, 'source')
  const files = await run(projectRoot, 'git', 'ls-files', '--cached', '--others', '--exclude-standard')
  await Promise.all(files.split('\n').map(file => cp(join(projectRoot, file), join(folder, file))))
  return folder
}

/** The build is not repeated, since other test files are using it. */
async function pack(dsh) {
  const tarball = join(dsh.folder, 'plugin.tgz')
  await run(projectRoot, 'pnpm', 'pack', '--config.ignore-scripts=true', '--out', tarball)
  return tarball
}

async function unpack(dsh, folder) {
  await mkdir(folder, { recursive: true })
  await run(folder, 'tar', '--extract', '--strip-components=1', '--file', await pack(dsh))
  return folder
}

const WAYS = {
  'a tarball': { install: async dsh => dsh.plugin('add', await pack(dsh)) },
  'a built folder': { install: async dsh => dsh.plugin('add', await unpack(dsh, join(dsh.folder, 'built'))) },
  'a git URL': {
    async install(dsh) {
      const source = await copySource(dsh)
      await run(source, 'git', 'init', '--quiet')
      await run(source, 'git', 'add', '.')
      await run(
        source,
        'git',
        '-c',
        'user.name=test',
        '-c',
        'user.email=test@example.invalid',
        'commit',
        '--quiet',
        '-m',
        'test',
      )
      const url = `git+${pathToFileURL(source)}`
      await dsh.plugin('add', `--allow-build=dsh-chat-edit@${url}`, url)
      await rm(source, { recursive: true })
    },
  },
  'an insert row': {
    rows: [{ insert: [{ id: 'chat-edit', name: 'dsh-chat-edit', config: { editor: { doubleClick: false } } }] }],
    async install(dsh) {
      await dsh.plugin('install')
      await unpack(dsh, join(dsh.profile, 'node_modules', 'dsh-chat-edit'))
    },
  },
}

describe.each(Object.keys(WAYS))('installed from %s', way => {
  const world = useWorld(WAYS[way])

  it('edits a message', async () => {
    const { id } = await world.sessions.create('one', 'two')
    const tab = await world.open(id)

    await tab.edit(1, 'three')
    await tab.reply('three').waitFor()
    await tab.page.getByRole('tab', { name: 'Versions' }).click()

    await tab.page.getByRole('treeitem', { name: /three/ }).waitFor()
    expect((await world.request('three')).prompts).toEqual(['one', 'three'])
  })

  if (way !== 'a tarball') return
  it('leaves plain sessions that open and continue after it is removed', async () => {
    const { id } = await world.sessions.create('one', 'two')
    const { value: last } = await world.edit(id, 1, 'three', { archive: false })
    const { value: first } = await world.edit(id, 0, 'anew', { archive: false })
    await world.sessions.idle(first.sessionId)
    await world.dsh.stop()
    await world.dsh.plugin('remove', 'dsh-chat-edit')
    await world.dsh.start()

    const tab = await world.open(last.sessionId)
    await tab.reply('three').waitFor()
    for (const sessionId of [id, last.sessionId, first.sessionId]) await world.sessions.say(sessionId, 'more')

    expect(await tab.button('Edit message').count()).toBe(0)
    const prompts = world.model.requests.slice(-3).map(request => request.prompts)
    expect(prompts).toEqual([
      ['one', 'two', 'more'],
      ['one', 'three', 'more'],
      ['anew', 'more'],
    ])
  })
})
