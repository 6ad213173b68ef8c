// Answers about a conversation's files. They change nothing, and take no lock.
import type { FilePlan, FilePoint, FilesStatus, PastRestore, VersionFiles } from '../../core/files/types.ts'
import { skim } from '../../core/log/log.ts'
import { markedIn } from '../../core/log/rewrite/turns.ts'
import type { TurnFiles } from '../../core/replies.ts'
import type { Plugin } from '../plugin.ts'

const PATHS_PER_TURN = 50

export const undoOf = (restore: PastRestore): FilePoint => ({ kind: 'undo', restoreId: restore.id })

/** Newest first. An undo is itself undone from Settings, or by restoring again. */
export const undoable = (restores: readonly PastRestore[]): PastRestore[] =>
  restores.filter(({ undoes, paths, state }) => paths.length > 0 && (!undoes || state === 'interrupted'))

/** A version that has done nothing on record is as the last recorded turn of its history left it. */
async function differences({ files, host, store }: Plugin, sessionId: string): Promise<FilePlan> {
  const own = await files.plan(sessionId, { kind: 'version', sessionId })
  if (!own.gaps.includes('not-recorded')) return own
  const events = (await host.readLog(sessionId))?.events ?? []
  // Taking back a removed turn's changes comes after the history's last turn, and still belongs to it.
  const removals = [...store.conversations.leadingTo(sessionId)].filter(({ kind }) => kind === 'remove')
  const withRestores = removals.map(({ session }) => session)
  return files.plan(sessionId, { kind: 'after', messageIds: markedIn(skim(events)), withRestores })
}

export async function versionFiles(plugin: Plugin, sessionId: string): Promise<VersionFiles> {
  const { files } = plugin
  const plan = await differences(plugin, sessionId)
  // If the store cannot be read, the plan has said so.
  const [restore] = undoable(await files.restores(sessionId).catch(() => []))
  // An edit's restore is followed by its message, and is news only in the version whose files are on the disk.
  const isRecent = restore && restore.messagesSince <= (plan.files.length === 0 ? 1 : 0)
  const back = isRecent ? await files.plan(sessionId, undoOf(restore)) : undefined
  return { plan, undo: restore && back?.files.length ? { restore, plan: back } : undefined }
}

export async function recordedFiles(
  { files }: Plugin,
  sessionId: string | undefined,
): Promise<FilesStatus & { restores: PastRestore[] }> {
  const status = await files.status()
  const restores = sessionId && !status.problem ? await files.restores(sessionId) : []
  return { ...status, restores: restores.filter(({ paths }) => paths.length > 0) }
}

export async function changedFiles({ files }: Plugin, sessionId: string): Promise<Record<string, TurnFiles>> {
  const turns = Object.entries(await files.filesByTurn(sessionId))
  return Object.fromEntries(
    turns.map(([id, paths]) => [id, { paths: paths.slice(0, PATHS_PER_TURN), count: paths.length }]),
  )
}
