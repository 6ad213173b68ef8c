// Labs that end with their test, in this process or in one that can be killed.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { openLab } from './lab.ts'

export function newScratch() {
  const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), 'dsh-chat-edit-files-')))
  onTestFinished(() => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }))
  return scratch
}

/** `contents` are in the workspace before anything is recorded. */
export function useLab(contents = {}, { scratch = newScratch(), ...options } = {}) {
  const lab = openLab(scratch, options)
  onTestFinished(() => (lab.fault(), lab.files.close()))
  lab.put(contents)
  return lab
}

/** A second host on the same home and workspace, which runs `script(lab, input)`. */
export function otherHost({ scratch }, script, input, options) {
  const code = `
    import { openLab } from ${JSON.stringify(new URL('./lab.ts', import.meta.url))}
    const [scratch, input, options] = ${JSON.stringify([scratch, input, options ?? {}])}
    const lab = openLab(scratch, { faulty: true, ...options })
    await (${script})(lab, input)
    await lab.files.close()`
  const child = spawn(process.execPath, ['--no-warnings', '--input-type=module', '-e', code], { stdio: 'inherit' })
  const ended = once(child, 'exit').then(([status]) => (status === 0 ? 'finished' : 'killed'))
  const kill = () => (child.kill('SIGKILL'), ended)
  onTestFinished(kill)
  return { ended, kill }
}
