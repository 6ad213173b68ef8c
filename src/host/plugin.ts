// What every part of the host half is handed.
import type { ConfigResult } from '../core/config.ts'
import type { Work } from '../core/replies.ts'
import { preference, type Status } from '../core/status.ts'
import type { Host } from './dsh/port.ts'
import type { Files } from './files/index.ts'
import type { Store } from './store/store.ts'

export interface Plugin {
  host: Host
  store: Store
  files: Files
  config: ConfigResult
}

export function statusOf({ host, store, config }: Plugin): Status {
  return {
    config: config.ok ? config.config : undefined,
    configProblems: config.ok ? [] : config.problems.map(problem => problem.message),
    patchFile: host.patchFile(),
    overrides: store.overrides(),
    ...host.contract(),
    storageProblems: store.problems,
    skippedRecords: store.skippedInImport() ?? 0,
    limits: host.limits(),
  }
}

export const archivesOriginal = (plugin: Plugin): boolean => preference(statusOf(plugin), 'archiveOriginal')

export const isWorking = ({ host }: Plugin, sessionId: string): boolean => host.workOf(sessionId).length > 0

export const hasTurn = ({ host }: Plugin, sessionId: string): boolean =>
  host.workOf(sessionId).some(({ kind }) => kind === 'turn')

export const workingVersions = (plugin: Plugin, sessionId: string): string[] =>
  plugin.store.conversations.sessionsOf(sessionId).filter(session => isWorking(plugin, session))

export const workInConversation = ({ host, store }: Plugin, sessionId: string): Work[] =>
  store.conversations.sessionsOf(sessionId).flatMap(session => host.workOf(session))

/** The other versions of a session's conversation, or of the one that it is about to join. */
export const relativesOf = ({ store }: Pick<Plugin, 'store'>, sessionId: string): string[] =>
  store.conversations.sessionsOf(store.journal.awaiting(sessionId) ?? sessionId).filter(other => other !== sessionId)

/** Stores all of `work` or none, as a new revision of the conversation, and tells the tabs. */
export function change({ host, store }: Plugin, conversation: string, work: () => void): void {
  store.transaction(() => {
    store.conversations.touch(conversation)
    work()
  })
  host.tellTabs({ conversation })
}
