// The note that tells a version's model where the world differs from its history. It holds plain facts, each once.
import { textOf } from './log/content.ts'
import { skim, userMessagesIn, type Log, type Message } from './log/log.ts'
import { asReminder, escapeTags } from './reminder.ts'

/** The producer that a note's message names. */
export const NOTE_AUTHOR = 'chat-edit'
/** What the chat shows of a note until it is unfolded. */
export const NOTE_SUMMARY = 'What differs from this version’s history'

const MAX_NAMES = 20
const MAX_NAME_LENGTH = 200

/** One line of the note for each kind of fact, in this order. The names follow it. */
const SENTENCES = {
  'file-added': 'These files have been added since, and are still on disk:',
  'file-changed': 'These files have been changed since, so read them again before you rely on them:',
  'file-deleted': 'These files have been deleted since:',
  'files-unrecorded': 'Tools ran in other versions whose changes to files were not recorded, and may still be on disk.',
  branch: 'Another git branch is checked out now:',
  commit: 'These git commits have been made since, newest first:',
  'more-commits': 'Further commits before those:',
  'job-ended':
    'These background jobs have ended, and job_output leaves out what another version has already had of their output:',
  'job-gone': 'These background jobs no longer run, and their output is gone:',
  'job-elsewhere': 'These background jobs still run, but cannot be read or stopped from here:',
  'subagent-gone': 'These subagents cannot be reached from here, and will not report:',
  'subagent-idle':
    'These subagents have no task from this version in hand, and will report only if they are sent a new message:',
  'terminal-gone':
    'The shells opened above are not available here. A new one has none of their variables, nor their working directory.',
  'schedule-gone': 'Reminders that were scheduled above and are still due will not arrive here.',
}

export interface Fact {
  kind: keyof typeof SENTENCES
  name?: string
  /** The event at which the history came to say otherwise. A note before it does not count as having told this. */
  since: number
}

/** DSH 0.2 names a producer in `kind`, and rewrites older logs to that form. */
export const isNote = ({ source }: Message): boolean =>
  source.plugin === NOTE_AUTHOR || source.kind === `plugin:${NOTE_AUTHOR}`

/** A name is data. It can neither begin a line nor close the reminder. */
const quote = (name: string): string => escapeTags(JSON.stringify(name.slice(0, MAX_NAME_LENGTH)))

function wasTold(log: Log, { kind, name, since }: Fact): boolean {
  return userMessagesIn(skim(log, since))
    .filter(isNote)
    .flatMap(({ content }) => textOf(content).split('\n'))
    .some(line => line.startsWith(`- ${SENTENCES[kind]}`) && (name === undefined || line.includes(quote(name))))
}

function list(names: readonly string[]): string {
  const more = names.length - MAX_NAMES
  return [...names.slice(0, MAX_NAMES).map(quote), ...(more > 0 ? [`and ${more} more`] : [])].join(', ')
}

/** The note for a version with this log. Undefined if it has been told all the facts. */
export function noteText(log: Log, facts: readonly Fact[]): string | undefined {
  const untold = facts.filter(fact => !wasTold(log, fact))
  const lines = Object.entries(SENTENCES).flatMap(([kind, sentence]) => {
    const ofKind = untold.filter(fact => fact.kind === kind)
    return ofKind.length > 0 ? `- ${sentence} ${list(ofKind.flatMap(fact => fact.name ?? []))}`.trimEnd() : []
  })
  if (lines.length === 0) return undefined
  const opening = 'This conversation has other versions, and some things are no longer as the messages above describe.'
  return asReminder([opening, ...lines])
}
