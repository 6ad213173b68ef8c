// What a history leads its model to count on. It is read from what the model was told, so it holds after a restart.
import { textOf } from './content.ts'
import { skim, type Log, type Message } from './log.ts'
import { toolUses, type ToolUse } from './tools.ts'

/** When the model was last led to a belief. */
export type Since = Pick<ToolUse, 'seq' | 'time'>

export interface Beliefs {
  /** By id: the background jobs that it started, and has not seen end. */
  jobs: Map<string, Since>
  /** By the id or name under which it writes to them. */
  subagents: Map<string, Since & { label: string }>
  /** Those that it gave a task, and has not seen finish. */
  awaited: Map<string, Since>
  /** Its last use of a tool that may keep a shell open. */
  terminal?: Since
  /** The last reminder that it scheduled. */
  schedule?: Since
}

const SHELL_TOOLS = ['bash', 'pwsh', 'terminal_open']
const JOB_STARTED = /^started background (?:subagent )?job (\S+)$/
/** DSH 0.2 makes a job of a command that outlasts its time limit. */
const JOB_DETACHED = /^\[still running after \d+ms; moved to background job (\S+)\]$/m
const JOB_NOTICE = /^background job (\S+)/
const JOB_ENDED = /\[status: (?:completed|killed|failed)[^\n]*$/
const SUBAGENT_STARTED = /^started subagent (\S+)$/
const SUBAGENT_TASKED = /^message queued as the next turn for subagent (\S+)$/

function jobStartedBy({ name, output }: ToolUse): string | undefined {
  return (JOB_STARTED.exec(output) ?? (SHELL_TOOLS.includes(name) ? JOB_DETACHED.exec(output) : null))?.[1]
}

const showsJobEnd = ({ name, output }: ToolUse): boolean =>
  name === 'job_kill' || (name === 'job_output' && JOB_ENDED.test(output))

function learnFromTool(beliefs: Beliefs, use: ToolUse): void {
  const { jobs, subagents, awaited } = beliefs
  const [job, started] = [jobStartedBy(use), SUBAGENT_STARTED.exec(use.output)?.[1]]
  const tasked = started ?? SUBAGENT_TASKED.exec(use.output)?.[1]
  if (job) jobs.set(job, use)
  if (started) subagents.set(started, { ...use, label: String(JSON.parse(use.input).description ?? started) })
  if (tasked) awaited.set(tasked, use)
  if (showsJobEnd(use)) for (const id of jobs.keys()) if (use.input.includes(`"${id}"`)) jobs.delete(id)
  if (SHELL_TOOLS.includes(use.name)) beliefs.terminal = use
  if (use.name === 'schedule_create') beliefs.schedule = use
}

function learnFromNotice({ jobs, awaited }: Beliefs, { source, content }: Message, seq: number): void {
  // A sub-agent can be given another task, and DSH 0.1 counts its jobs from 1 again after a restart.
  const end = (all: Map<string, Since>, id: string = ''): unknown => seq > (all.get(id)?.seq ?? seq) && all.delete(id)
  if (source.kind === 'subagent-settled') end(awaited, source.senderSessionId)
  else if (source.kind !== 'user') end(jobs, JOB_NOTICE.exec(textOf(content))?.[1])
}

/** `arriving` are messages that the model is about to get. */
export function beliefsOf(log: Log, arriving: readonly Message[] = []): Beliefs {
  const beliefs: Beliefs = { jobs: new Map(), subagents: new Map(), awaited: new Map() }
  for (const use of toolUses(log)) learnFromTool(beliefs, use)
  for (const event of skim(log)) if (event.type === 'user/message') learnFromNotice(beliefs, event.data, event.seq)
  for (const message of arriving) learnFromNotice(beliefs, message, Infinity)
  return beliefs
}
