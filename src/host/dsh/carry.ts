// What follows the user from one version to another.
import { lastOf } from '../../core/log/log.ts'
import type { Context, Line } from './line.ts'
import type { Host } from './port.ts'

export function carrying(root: Context, line: () => Line): Pick<Host, 'carryPin' | 'carryTitle'> {
  const registry = root.get('workspaceRegistry')
  return {
    async carryPin(from, to) {
      if (from.some(sessionId => registry.pinnedSessionIds?.includes(sessionId))) await registry.pinSession(to)
    },

    async carryTitle(from, to) {
      const [given, own] = [lastOf(from.events, 'session/title'), lastOf(to.events, 'session/title')]
      if (!given || (given.data as any).source?.kind !== 'user' || given.data.title === own?.data.title) return
      if (given.time > (own?.time ?? 0)) await line().rename(to.id, given.data.title)
    },
  }
}
