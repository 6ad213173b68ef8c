// Whether an agent's files are on the host's disk. A remote workspace has paths that look local, and may exist here too.
import { randomUUID } from 'node:crypto'
import { mkdir, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { FileSystem } from './services.ts'

export async function isHostDisk(fs: FileSystem | undefined, folder: string, dataFolder: string): Promise<boolean> {
  if (!fs) return false
  if (fs.processPathFromHostPath) return fs.processPathFromHostPath(folder) === folder
  // DSH 0.1 does not say, so the agent's side is asked to read what only this disk holds.
  const token = randomUUID()
  const file = join(dataFolder, `probe-${token}`)
  await mkdir(dataFolder, { recursive: true, mode: 0o700 })
  await writeFile(file, token, { mode: 0o600 })
  try {
    return (await fs.readText(await fs.resolve(file))) === token
  } finally {
    await rm(file, { force: true })
  }
}
