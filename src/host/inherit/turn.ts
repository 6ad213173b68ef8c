// Before each turn of a version, brings the world in line with its history, and tells its model of the rest.
import type { Message } from '../../core/log/log.ts'
import { noteText } from '../../core/note.ts'
import { relativesOf, type Plugin } from '../plugin.ts'
import { report } from '../report.ts'
import { factsFor } from './facts.ts'
import { fileFacts } from './file-facts.ts'
import { gather } from './holdings.ts'

export function prepareTurns(plugin: Plugin): void {
  const { host, config } = plugin

  async function prepare(session: string, arriving: Message[]): Promise<string | undefined> {
    const relatives = relativesOf(plugin, session)
    const version = relatives.length > 0 ? await host.readLog(session) : undefined
    if (!version) return undefined
    // If either of these fails, the model still needs its note.
    await (async () => host.restoreReads(version))().catch(report)
    // The user may write in a version that kept its row, without making it the head.
    if (arriving.some(({ source }) => source.kind === 'user')) await gather(plugin, session, relatives).catch(report)
    if (!config.ok || !config.config.tellModel) return undefined
    const facts = await Promise.all([factsFor(plugin, version, arriving), fileFacts(plugin, version)])
    return noteText(version.events, facts.flat())
  }

  // A fault of ours must not fail the agent's turn.
  host.onTurn((session, arriving) => prepare(session, arriving).catch(error => void report(error)))
  host.shareSubagentsAmong(session => relativesOf(plugin, session))
}
