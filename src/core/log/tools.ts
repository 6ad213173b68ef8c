// The tool calls of a log, each with its result.
import { replacesEarlier, skim, type Block, type Log, type LogEvent } from './log.ts'

export interface ToolUse {
  /** Of the result. */
  seq: number
  time: number
  name: string
  /** The arguments, as JSON. */
  input: string
  output: string
}

/** DSH 0.1 nests a result's text in a block of its own. */
const outputOf = (content: readonly Block[]): string =>
  content
    .map(block => (block.type === 'text' ? block.text : block.type === 'tool-result' ? outputOf(block.content) : ''))
    .join('')

/** Calls that a program made in code mode are included. */
export function toolUses(log: Log): ToolUse[] {
  const calls = new Map<string | undefined, { name: string; arguments: string }>()
  return skim(log).flatMap((event): ToolUse | [] => {
    const { seq, time } = event
    if (event.type === 'tool/call') calls.set(event.data.callId, event.data)
    if (event.type === 'tool/code-dispatch' || event.type === 'tool/ptc-dispatch') {
      const { name, content } = event.data
      return { seq, time, name, input: JSON.stringify(event.data.arguments), output: outputOf(content) }
    }
    // A result that replaces another is compaction's shortened copy.
    if (event.type !== 'tool/result' || replacesEarlier(event)) return []
    const { source, content } = event.data.message
    const call = calls.get(source.callId)
    return call ? { seq, time, name: call.name, input: call.arguments, output: outputOf(content) } : []
  })
}

export const callsIn = (events: Log): LogEvent<'tool/call'>[] => events.filter(event => event.type === 'tool/call')

/** The names of the tools that were called, with a result or not. */
export const toolsCalled = (events: Log): string[] => callsIn(events).map(({ data }) => data.name)

/** Keeps the call, by job id, of each job whose tool call has not returned. DSH 0.2 runs every command as such a job. */
export function trackForegroundJobs(open: Map<string, string>, event: LogEvent): void {
  const release = (callId: string | undefined): void => open.forEach((call, job) => call === callId && open.delete(job))
  if (event.type === 'job/registered' && event.data.toolCall) open.set(event.data.jobId, event.data.toolCall.callId)
  if (event.type === 'tool/result') release(event.data.message.source.callId)
  if (event.type === 'tool/ptc-dispatch') release(event.data.subCallId)
  if (event.type === 'turn/end') open.clear()
}
