// What an edit and a rewrite both check before they are planned.
import { existsSync } from 'node:fs'
import type { Config } from '../../core/config.ts'
import { whyEditingIsOff, type Status } from '../../core/status.ts'
import type { Host } from '../dsh/port.ts'
import { statusOf, workInConversation, type Plugin } from '../plugin.ts'
import { refuse } from '../refusal.ts'

export function statusForEditing(plugin: Plugin): { status: Status; config: Config } {
  const status = statusOf(plugin)
  const { config } = status
  const off = whyEditingIsOff(status)
  return config && off.length === 0 ? { status, config } : refuse('editing-off', off.join('; '))
}

/** A command does not count: it may well be the one that asks for the new version. */
export const isConversationBusy = (plugin: Plugin, sessionId: string): boolean =>
  workInConversation(plugin, sessionId).some(({ kind }) => kind !== 'command')

export function refuseMissingWorkspace(host: Host, sessionId: string): void {
  const workspace = host.workspaceOf(sessionId)
  if (workspace !== undefined && !existsSync(workspace)) refuse('workspace-missing', workspace)
}
