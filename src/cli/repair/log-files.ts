// Where DSH keeps its logs, and how one is replaced safely.
import {
  accessSync,
  constants,
  existsSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import writeFileAtomic from 'write-file-atomic'

/** DSH runs, so no log may be replaced. */
export class InUse extends Error {
  constructor(evidence: string) {
    super(`${evidence}. Stop DSH, and try again`)
  }
}

/** Logs lie at `<project>/<session>/session.jsonl[.zstd]`. A later format has its version in the name. */
export function findLogs(folder: string): string[] {
  if (!existsSync(folder)) throw new Error(`${folder} does not exist. Set DSH_HOME, or pass --sessions`)
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter(path => /(^|[/\\])session(\.v\d+)?\.jsonl(\.zstd)?$/.test(path))
    .map(path => join(folder, path))
    .sort()
}

/**
 * Gives the backup's path. It lies in the session's own folder, where DSH looks at no other name than the log's.
 * `lastCheck` can call the replacement off by throwing. All slow work is done before it, and only a rename after it.
 */
export function replaceLog(path: string, original: Buffer, content: Buffer, lastCheck: () => void): string {
  // A rename would replace a read-only file too.
  accessSync(path, constants.W_OK)
  let number = 1
  while (existsSync(`${path}.backup-${number}`)) number++
  const backup = `${path}.backup-${number}`
  const target = realpathSync(path)
  const repaired = `${target}.repaired-${process.pid}`
  const { mode, uid, gid } = statSync(target)
  try {
    writeFileSync(backup, original, { mode: 0o600, flush: true })
    writeFileAtomic.sync(repaired, content, { mode, chown: { uid, gid } })
    lastCheck()
    renameSync(repaired, target)
    return backup
  } catch (error) {
    for (const leftover of [backup, repaired]) rmSync(leftover, { force: true })
    throw error
  }
}
