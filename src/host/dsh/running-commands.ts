// The slash commands that are running. No DSH service lists them, and a session stays idle during one.
import { trackCommands } from '../../core/log/commands.ts'
import type { Agent, Context, Session } from './services.ts'

/** It is watched once, from the root, since a command can outlast a config reload. */
let running: WeakMap<Session, Map<string, string>> | undefined

/** Gives the id and name of each of an agent's commands. */
export function runningCommands(root: Context): (agent: Agent) => [string, string][] {
  const bySession = (running ??= watch(root))
  return agent => [...(bySession.get(agent.session) ?? [])]
}

function watch(root: Context): WeakMap<Session, Map<string, string>> {
  const bySession = new WeakMap<Session, Map<string, string>>()
  root.on('session/event', (session, event) => {
    const open = bySession.get(session) ?? new Map<string, string>()
    trackCommands(open, event)
    bySession.set(session, open)
  })
  return bySession
}
