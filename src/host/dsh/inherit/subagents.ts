// Lets a version on DSH 0.1 use the sub-agents that its history started. Their parent cannot be changed, so a call to
// one is made in that parent's name, and what it reports is passed on to the version that is in charge of it.
import { beliefsOf } from '../../../core/log/beliefs.ts'
import type { Message } from '../../../core/log/log.ts'
import { report } from '../../report.ts'
import type { Line } from '../line.ts'
import { parentOf } from '../parents.ts'
import type { Agent, Context } from '../services.ts'

interface Charge {
  session: string | undefined
  /** When the sub-agent was given its present task. */
  since: number
}

interface ToolCall {
  name: string
  arguments: { subagent_id?: string; agent_id?: string; scope?: string }
  agent?: Agent
}

interface ToolResult {
  isError: boolean
  value?: object[]
}

interface ToolEvents {
  'tools/execute'(call: ToolCall, next: () => Promise<ToolResult>): Promise<ToolResult>
}

/** Every way of giving an agent a message ends in this call. */
interface Recipient extends Agent {
  send(message: Message, inbox: string, wakes: boolean): void
}

/** By sub-agent, unless it is on its parent's first task. A sub-agent can outlast a config reload, and so does this. */
const charges = new Map<string | undefined, Charge>()
const forwarding = new WeakSet<Agent>()

export const chargeOf = (child: Agent): Charge =>
  charges.get(child.id) ?? { session: parentOf(child), since: child.session.header.createdAt ?? 0 }

export function handOverSubagent(root: Context, childId: string, heir: Agent): void {
  const child = root.get('agents').get(childId)
  const parent = child && root.get('agents').get(parentOf(child) ?? '')
  if (!parent) return
  forwardReports(root, parent)
  charges.set(childId, { ...chargeOf(child), session: heir.id })
}

/** For a sub-agent that is being stopped. Its last report would otherwise begin a turn in the version in charge of it. */
export const returnToParent = (child: Agent): void => void charges.delete(child.id)

/** Taking a report out of the parent's inbox instead would be too late: the parent would have begun a turn. */
function forwardReports(root: Context, agent: Agent): void {
  if (forwarding.has(agent)) return
  forwarding.add(agent)
  const parent = agent as Recipient
  const keep = parent.send.bind(parent)
  parent.send = (message, inbox, wakes) => {
    const inCharge = charges.get(message.source.senderSessionId)?.session
    const heir = root.get('agents').get(inCharge ?? '') as Recipient | undefined
    if (!heir || heir === parent) keep(message, inbox, wakes)
    else heir.send(message, heir.status === 'running' ? 'next-step' : inbox, wakes)
  }
}

interface Inherited {
  id: string
  parent: string
  label: string
}

export function shareSubagents(
  ctx: Context,
  root: Context,
  line: () => Line,
  relativesOf: (sessionId: string) => string[],
): void {
  /** Those in the caller's history whose parent is another version of its conversation. */
  async function findInherited(caller: Agent): Promise<Inherited[]> {
    const relatives = relativesOf(caller.id)
    const history = relatives.length > 0 ? await line().read(caller.id) : undefined
    const found = [...beliefsOf(history?.events ?? []).subagents].map(async ([id, { label }]) => {
      const own = await line()
        .read(id)
        .catch(() => undefined)
      const parent = own?.header.parentSession
      return parent && relatives.includes(parent) ? { id, parent, label } : []
    })
    return (await Promise.all(found)).flat()
  }

  /** A fault of ours must not fail the agent's tool. */
  const inheritedBy = async (caller: Agent): Promise<Inherited[]> => (await findInherited(caller).catch(report)) ?? []

  async function list(caller: Agent, scope: string | undefined, own: ToolResult): Promise<ToolResult> {
    const rows = (await inheritedBy(caller)).map(({ id, label }) => ({
      kind: 'child',
      id,
      label,
      status: root.get('agents').get(id)?.status ?? 'ready',
      ...(scope === 'descendants' && { parent: caller.id, depth: 1 }),
    }))
    return own.value && rows.length > 0 ? { isError: false, value: [...rows, ...own.value] } : own
  }

  async function inParentsName(parentId: string, call: ToolCall, next: () => Promise<ToolResult>): Promise<ToolResult> {
    const caller = call.agent
    // That loads it.
    await line().models(parentId)
    const parent = root.get('agents').get(parentId)
    if (parent) forwardReports(root, parent)
    call.agent = parent
    return next().finally(() => (call.agent = caller))
  }

  ;(ctx as Context<object, ToolEvents>).on('tools/execute', async (call, next) => {
    const { name, agent } = call
    if (!agent || !line().sharesSubagents()) return next()
    if (name === 'list_agents') return list(agent, call.arguments.scope, await next())
    if (name !== 'send_message' && name !== 'interrupt_agent') return next()

    const id = call.arguments.subagent_id ?? call.arguments.agent_id
    const inherited = (await inheritedBy(agent)).find(child => child.id === id)
    const result = await (inherited ? inParentsName(inherited.parent, call, next) : next())
    if (name === 'send_message' && !result.isError) charges.set(id, { session: agent.id, since: Date.now() })
    return result
  })
}
