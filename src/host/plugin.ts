// What every part of the host half is handed.
import type { ConfigResult } from '../core/config.ts'
import type { Status } from '../core/protocol.ts'
import type { Host } from './dsh/port.ts'
import type { Store } from './store.ts'

export interface Plugin {
  host: Host
  store: Store
  config: ConfigResult
}

export function statusOf({ host, store, config }: Plugin): Status {
  return {
    config: config.ok ? config.config : undefined,
    configProblems: config.ok ? [] : config.problems.map(problem => problem.message),
    overrides: store.overrides,
    ...host.contract(),
    storageProblems: store.problems,
    skippedRecords: store.skipped,
    limits: host.limits(),
  }
}

export const workingVersions = ({ host, store }: Plugin, sessionId: string): string[] =>
  store.lineage.sessionsOf(sessionId).filter(host.isWorking)
