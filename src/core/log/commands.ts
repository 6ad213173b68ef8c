// Slash commands, whose start and end are two events that a cut can part.
import { lastOf, skim, type Log, type LogEvent } from './log.ts'

/** Keeps the names, by id, of the commands that have started and not ended. */
export function trackCommands(open: Map<string, string>, event: LogEvent): void {
  if (event.type === 'command/run') open.set(event.data.commandId, event.data.name)
  if (event.type === 'command/done') open.delete(event.data.commandId)
}

export function openCommands(events: Log): string[] {
  const open = new Map<string, string>()
  for (const event of events) trackCommands(open, event)
  return [...open.keys()]
}

/** `/plan <text>` ends just after the turn that it starts has begun, so a cut before that turn needs its end added. */
export function commandEnds(log: Log, length: number): LogEvent<'command/done'>[] {
  const ends = skim(log, length).filter(event => event.type === 'command/done')
  return openCommands(skim(log, 0, length)).map(commandId => {
    const end = ends.find(({ data }) => data.commandId === commandId)
    // Built anew, since the real one may point at an event that the cut drops.
    const { kind, text } = end?.data ?? { kind: 'error', text: 'This command did not finish in this version.' }
    const data = { commandId, kind, ...(text !== undefined && { text }) }
    return { type: 'command/done', seq: length, time: end?.time ?? Date.now(), data }
  })
}

/** What settles a Plan chip that would otherwise wait for ever. */
export const planModeEvent = (active: boolean): Pick<LogEvent<'plan/mode'>, 'type' | 'data'> => ({
  type: 'plan/mode',
  data: { active },
})

/** Whether the Plan chip shows what `/plan` asked for, as it does until the mode is next written down. */
export const awaitsPlanMode = (log: Log, length: number): boolean =>
  skim(log, lastOf(log, 'plan/mode', length)?.seq, length).some(
    event => event.type === 'command/run' && event.data.name === 'plan',
  )
