// Makes a session from a given log. DSH's own fork can only copy the start of another.
import { randomUUID } from 'node:crypto'
import type { Log } from '../../core/log/log.ts'
import { chosenPresetOf } from '../../core/log/settings.ts'
import { offers } from '../../core/offers.ts'
import { workspaceOf } from './line.ts'
import type { BranchPlan } from './port.ts'
import type { Agent, Context, SessionHeader } from './services.ts'

export const canSeed = (root: Context): boolean => offers(root, 'agents.create')

/** What a DSH line wants said about a seed. */
export interface Seeding<Scope> {
  seed: Log
  /** The preset that the source was started with. */
  preset: string | undefined
  header: SessionHeader
  options?: object
  setup?(agentContext: Scope): void
}

export async function createSeeded<Scope>(root: Context, plan: BranchPlan, seeding: Seeding<Scope>): Promise<Agent> {
  const { source, model, announce } = plan
  const presets = root.get('agentPresets')
  const agentPreset = presets && (chosenPresetOf(source.events) ?? seeding.preset ?? presets.defaultId)
  const sessionId = `session-${randomUUID()}`
  // The calling context owns the agent: made through the plugin's, it would die with the next config reload.
  const { agent } = await root.get('agents').create({
    ...seeding.options,
    sessionId,
    seed: seeding.seed,
    meta: { ...seeding.header, cwd: source.folder, ...(agentPreset && { agentPreset }) },
    agentOptions: { provider: model.provider, model: model.model },
    async setup(agentContext: Scope) {
      seeding.setup?.(agentContext)
      // DSH neither lists nor stores the session before this has ended, and drops it if this fails.
      announce(sessionId)
      await presets?.mount(agentContext, agentPreset)
    },
  })
  const workspace = workspaceOf(root, source.id)
  // The first step would wait for this flush anyway.
  await Promise.all([workspace?.attachSession(sessionId), root.get('sessions').flush(agent.session)])
  return agent
}
