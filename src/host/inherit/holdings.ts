// A job or a sub-agent reports to one version at a time. It moves to whichever is in use, if that one's history began it.
import type { Log } from '../../core/log/log.ts'
import { beganWithin, messageIds } from '../../core/log/shared.ts'
import type { Holding, Host } from '../dsh/port.ts'
import { hasTurn, type Plugin } from '../plugin.ts'

const movableIn = (host: Host, session: string): Holding[] => host.holdingsOf(session).filter(({ canMove }) => canMove)

/** What the `holders` have that can move, and that a history began. */
export async function holdingsFor(host: Host, history: Log, holders: readonly string[]): Promise<Holding[]> {
  const found: Holding[] = []
  for (const holder of holders) {
    const holdings = movableIn(host, holder)
    if (holdings.length === 0) continue
    const [ids, log] = [messageIds(history), (await host.readLog(holder))?.events ?? []]
    found.push(...holdings.filter(({ since }) => beganWithin(ids, log, since)))
  }
  return found
}

/** Moves to `heir` what it shares with the `holders`. One that is in a turn may be using it, and keeps it until after. */
export async function gather(plugin: Plugin, heir: string, holders: readonly string[]): Promise<void> {
  const { host } = plugin
  const idle = holders.filter(holder => movableIn(host, holder).length > 0 && !hasTurn(plugin, holder))
  if (idle.length === 0) return
  const holdings = await holdingsFor(host, (await host.readLog(heir))?.events ?? [], idle)
  if (holdings.length > 0) await host.load(heir)
  for (const holding of holdings) host.handOver(holding, heir)
}
