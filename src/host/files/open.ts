// Starts the recording of files as the config says.
import { relativesOf, type Plugin } from '../plugin.ts'
import { report } from '../report.ts'
import { Files } from './index.ts'
import type { FilesConfig } from './worker/settings.ts'

/** A config that cannot be read may be one that forbids copies. */
const OFF: FilesConfig = { record: 'off', neverCopy: [], keepDays: Infinity, maxMegabytes: Infinity }

export function openFiles({ host, store, config }: Omit<Plugin, 'files'>, worker: URL): Files {
  return new Files({
    config: config.ok ? config.config.files : OFF,
    hooks: host.tools,
    dataFolder: host.dataFolder(),
    dshHome: host.homeFolder(),
    worker,
    sessionsOf: session => [session, ...relativesOf({ store }, session)],
    conversationOf: session => store.journal.awaiting(session) ?? store.conversations.of(session),
    report,
  })
}
