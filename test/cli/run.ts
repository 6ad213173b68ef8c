// Runs the built command as a user does, on files in a scratch folder.
import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'
import { projectRoot } from '../harness/dsh.ts'

/** `home` is also the working folder, and DSH_HOME is always set, so that no test can reach the user's own logs. */
export function run(home, args, { env, node = [join(projectRoot, 'dist/cli.js')] } = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [...node, ...args], {
    cwd: home,
    env: { ...process.env, HOME: home, USERPROFILE: home, DSH_HOME: home, ...env },
    encoding: 'utf8',
  })
  return { status, stdout, stderr }
}

/** A folder with these files, until the test ends. They are old, since a repair waits for a fresh log to settle. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'dsh-chat-edit-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), content)
    utimesSync(join(folder, name), 1e9, 1e9)
  }
  return folder
}
