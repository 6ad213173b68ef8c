// What has begun in a session and not ended, where no DSH service lists it.
import { trackCommands } from '../../core/log/commands.ts'
import { trackForegroundJobs } from '../../core/log/tools.ts'
import type { Agent, Context, Session } from './services.ts'

interface UnderWay {
  /** The names of slash commands, by id. A session stays idle during one. */
  commands: Map<string, string>
  /** By id: the jobs that a tool call is still waiting for. */
  foregroundJobs: Map<string, string>
}

const nothing = (): UnderWay => ({ commands: new Map(), foregroundJobs: new Map() })

/** It is watched once, from the root, since a command can outlast a config reload. */
let watched: WeakMap<Session, UnderWay> | undefined

export function underWay(root: Context): (agent: Agent) => UnderWay {
  const bySession = (watched ??= watch(root))
  return agent => bySession.get(agent.session) ?? nothing()
}

function watch(root: Context): WeakMap<Session, UnderWay> {
  const bySession = new WeakMap<Session, UnderWay>()
  root.on('session/event', (session, event) => {
    const open = bySession.get(session) ?? nothing()
    trackCommands(open.commands, event)
    trackForegroundJobs(open.foregroundJobs, event)
    bySession.set(session, open)
  })
  return bySession
}
