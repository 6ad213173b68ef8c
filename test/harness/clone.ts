// A user's clone of this project, and the commands that its manual prints.
import { execFile } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { cp } from 'node:fs/promises'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { projectRoot } from './dsh.ts'

export const run = async (cwd, command, ...args) => (await promisify(execFile)(command, args, { cwd })).stdout.trim()

/** Copies what git would hold: no dist/ and no node_modules/. */
export async function cloneInto(folder) {
  const listed = await run(projectRoot, 'git', 'ls-files', '--cached', '--others', '--exclude-standard')
  const files = listed.split('\n').filter(file => existsSync(join(projectRoot, file)))
  await Promise.all(files.map(file => cp(join(projectRoot, file), join(folder, file))))
  return folder
}

/** The one line in the page's `sh` blocks that holds `words`. */
export function commandIn(page, words) {
  const blocks = readFileSync(join(projectRoot, page), 'utf8').match(/^```sh\n[^`]*/gm)
  const lines = blocks.flatMap(block => block.split('\n')).filter(line => line.includes(words))
  if (lines.length !== 1) throw new Error(`${page} has ${lines.length} commands with "${words}"`)
  return lines[0]
}
