// Whether a branch that has not run yet is what was asked for. It trusts nothing about how the host made it.
import equal from 'fast-deep-equal'
import { awaitsPlanMode, openCommands } from './commands.ts'
import { everQueued, messageOf, skim, type Log, type Message } from './log.ts'
import { isPlanning, samePermissions } from './settings.ts'

export interface Expected {
  /** The whole source as it is now, whose permissions the branch takes. */
  source: Log
  /** The events whose messages the branch holds. */
  history: Log
  /** The messages that wait for its first step. */
  inbox: readonly Message[]
  planMode: boolean
}

/** Each message that a model gets or once got, with those that it replaced. Nothing in it depends on a `seq`. */
function transcriptOf(log: Log): { message: Message; replaces: (string | undefined)[] }[] {
  const ids = new Map<unknown, string>()
  return skim(log).flatMap(event => {
    const message = messageOf(event)
    if (!message) return []
    ids.set(event.seq, message.id)
    // The two ends of the replaced range have other names on each DSH line.
    const range = typeof event.surfaceOp === 'object' ? Object.values(event.surfaceOp) : []
    return { message, replaces: range.map(seq => ids.get(seq)) }
  })
}

function historyFlaw(expected: Log, actual: Log): string | undefined {
  const [wanted, found] = [transcriptOf(expected), transcriptOf(actual)]
  const wrong = wanted.findIndex((entry, index) => !equal(entry, found[index]))
  if (wrong >= 0) return `the branch's history differs from the original's, at message ${wrong + 1}`
  return found.length > wanted.length
    ? 'the branch still holds the edited message; DSH did not cut where asked'
    : undefined
}

function inboxFlaw({ source, inbox }: Expected, actual: readonly Message[]): string | undefined {
  const inherited = new Set(everQueued(skim(source)).map(({ id }) => id))
  const isSettingNotice = (message: Message): boolean => message.source.kind !== 'user' && !inherited.has(message.id)
  const waiting = actual.filter(message => !isSettingNotice(message))
  return equal(waiting, inbox) ? undefined : "the branch's inbox holds other messages than it should"
}

function settingsFlaw({ source, planMode }: Expected, log: Log): string | undefined {
  if (!samePermissions(source, log)) return "the branch's permissions differ from the original's"
  if (openCommands(skim(log)).length > 0) return 'the branch holds a command that never ends'
  if (isPlanning(log) !== planMode || awaitsPlanMode(log, log.length))
    return `the branch's plan mode is not ${planMode ? 'on' : 'off'}`
  return undefined
}

export const findFlaw = (expected: Expected, branch: { log: Log; inbox: readonly Message[] }): string | undefined =>
  historyFlaw(expected.history, branch.log) ?? inboxFlaw(expected, branch.inbox) ?? settingsFlaw(expected, branch.log)
