// Finds or installs the DSH to check.
import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { copyFile, readFile, writeFile } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { promisify } from 'node:util'
import { stringify } from 'yaml'
import { projectRoot } from '../../test/harness/dsh.ts'

const PACKAGE = '@deepseek-ai/dsh'
const pinned = join(projectRoot, 'test', 'dsh')

const manifestIn = async folder => JSON.parse(await readFile(join(folder, 'package.json'), 'utf8'))

/** `path` is DSH's package, a project that has it installed, or a built checkout of its repository. */
async function findIn(path) {
  for (const folder of [join(path, 'node_modules', PACKAGE), join(path, 'apps', 'cli'), path]) {
    const { bin, version } = await manifestIn(folder).catch(() => ({}))
    if (bin?.dsh && existsSync(join(folder, bin.dsh))) return { bin: join(folder, bin.dsh), version }
  }
  throw new Error(`There is no built DSH in ${path}. Give the folder of ${PACKAGE}, or of a project that has it.`)
}

async function install(version, folder) {
  if (version === (await manifestIn(pinned)).dependencies[PACKAGE]) {
    // This release no longer starts with the newest packages that its ranges allow.
    for (const file of ['package.json', 'pnpm-lock.yaml', 'pnpm-workspace.yaml'])
      await copyFile(join(pinned, file), join(folder, file))
  } else {
    await writeFile(join(folder, 'package.json'), JSON.stringify({ dependencies: { [PACKAGE]: version } }))
    await writeFile(join(folder, 'pnpm-workspace.yaml'), stringify({ strictDepBuilds: false, minimumReleaseAge: 0 }))
  }
  await promisify(execFile)('pnpm', ['install', '--reporter=append-only', '--loglevel=error'], {
    cwd: folder,
    timeout: 600_000,
  })
  return folder
}

/** Gives `{ bin, version }`. A version or tag is installed into `folder`. */
export async function obtainDsh({ target, cwd, folder }) {
  const isPath = /^\.|[/\\]/.test(target)
  return findIn(isPath ? resolve(cwd, target) : await install(target, folder))
}
