// Where DSH keeps its logs, and how one is replaced safely.
import { accessSync, constants, existsSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import writeFileAtomic from 'write-file-atomic'

export function defaultSessionsFolder(): string {
  const home = process.env.DSH_HOME?.trim() ? process.env.DSH_HOME : '~/.dsh'
  return resolve(home.replace(/^~(?=$|[/\\])/, homedir), 'sessions')
}

/** Logs lie at `<project>/<session>/session.jsonl[.zstd]`. A later format has its version in the name. */
export function findLogs(folder: string): string[] {
  if (!existsSync(folder)) throw new Error(`${folder} does not exist. Set DSH_HOME, or pass --sessions`)
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter(path => /(^|[/\\])session(\.v\d+)?\.jsonl(\.zstd)?$/.test(path))
    .map(path => join(folder, path))
    .sort()
}

/** Gives the backup's path. It lies in the session's own folder, where DSH looks at no other name than the log's. */
export function replaceLog(path: string, original: Buffer, content: Buffer): string {
  // A rename would replace a read-only file too.
  accessSync(path, constants.W_OK)
  let number = 1
  while (existsSync(`${path}.backup-${number}`)) number++
  const backup = `${path}.backup-${number}`
  try {
    writeFileSync(backup, original, { mode: 0o600, flush: true })
    // DSH takes no lock, so a log that grew is the only sign that it still runs.
    if (statSync(path).size !== original.length)
      throw new Error('it changed while it was read. Stop DSH, and try again')
    writeFileAtomic.sync(path, content)
    return backup
  } catch (error) {
    rmSync(backup, { force: true })
    throw error
  }
}
