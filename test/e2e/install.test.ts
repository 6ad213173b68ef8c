// Each way to install is tried on a copy outside the checkout, in a DSH home of its own.
import { mkdir, readFile, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { describe, expect, it } from 'vitest'
import { cloneInto, run } from '../harness/clone.ts'
import { projectRoot } from '../harness/dsh.ts'
import { call } from '../harness/prompts.ts'
import { useWorld } from '../harness/world.ts'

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
      const source = await cloneInto(join(dsh.folder, 'source'))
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
      const url = `git+${pathToFileURL(source)}#${await run(source, 'git', 'rev-parse', 'HEAD')}`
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

  it('edits a message, and restores the file that its turn changed', async () => {
    const [first, second] = ['one', 'two'].map(text =>
      call('bash', { command: `echo ${text} > a`, description: 'write' }),
    )
    const { id, path } = await world.sessions.create(first, second)
    const content = () => readFile(join(path, 'a'), 'utf8')
    expect(await content()).toBe('two\n')
    const tab = await world.open(id)

    await tab.openEditor(1)
    await tab.editor.getByRole('switch', { name: 'Restore files' }).click()
    await tab.textbox.fill('three')
    await tab.textbox.press('Enter')
    await tab.reply('three').waitFor()
    await tab.page.getByRole('tab', { name: 'Versions' }).click()

    await tab.page.getByRole('treeitem', { name: /three/ }).waitFor()
    expect((await world.request('three')).prompts).toEqual([first, 'three'])
    expect(await content()).toBe('one\n')
  })
})
