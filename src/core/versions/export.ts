// A conversation as a file. docs/export.md describes both formats.
import type { Outcome } from '../log/prompts.ts'
import type { Label, Version } from './version.ts'

/** The session's own transcript, or its whole conversation. */
export const EXPORT_KINDS = ['markdown', 'all-markdown', 'all-json'] as const
export type ExportKind = (typeof EXPORT_KINDS)[number]

export interface ExportedMessage extends Label {
  id: string
  /** The message that this one is a version of. */
  replaces?: string
  /** ISO 8601. */
  time: string
  model: string
  prompt: string
  attachments: string[]
  reply: string
  /** The user has corrected the reply. */
  corrected?: true
  toolCalls: number
  outcome: Outcome
}

/** Its transcript is the first `inherited` messages of its source's, and then `messages`. */
export interface ExportedVersion {
  sessionId: string
  source: string | null
  kind: 'original' | Version['kind']
  inherited: number
  /** Null if its session was deleted or cannot be read. */
  messages: ExportedMessage[] | null
}

export interface ExportedTree {
  format: 1
  title: string
  head: string
  /** Oldest first, so a source comes before its versions. */
  versions: ExportedVersion[]
}

const OUTCOME_NOTES: Partial<Record<Outcome, string>> = {
  running: 'still answering',
  stopped: 'stopped',
  failed: 'failed',
  'cut-off': 'cut off at the model’s limit',
}

/** Words on one line, in which nothing is markup. */
const plain = (text: string): string => text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>#&|~!$]/g, '\\$&')

/** In a fence that is longer than any inside it. */
function verbatim(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2)
  const fence = '`'.repeat(longest + 1)
  return `${fence}text\n${text}\n${fence}`
}

const CODE_OR_TAG = /^ *(`{3,}|~{3,})[^`\n]*\n[^]*?(?:^ *\1|(?![^]))|(?<!\\)`[^`\n]+`|\\[^]|(<)(?=[a-z/!?])/gim

/** A quote ends whatever a reply left open, such as a fence. HTML outside code is text, as it is in the chat. */
const quoted = (reply: string): string =>
  reply.replace(CODE_OR_TAG, (found, _fence, tag) => (tag ? '\\<' : found)).replace(/^/gm, '> ')

const list = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(' · ')

function messageBlocks(message: ExportedMessage, number: number, heading: string): string[] {
  const { name, hidden, prompt, attachments, model, toolCalls, outcome, reply, corrected } = message
  return [
    `${heading} ${list(`Message ${number}`, name && plain(name), hidden && 'hidden')}`,
    prompt && verbatim(prompt),
    attachments.length > 0 ? `Attached: ${plain(attachments.join(', '))}` : '',
    list(
      '**Reply**',
      plain(model),
      toolCalls > 0 && `tool calls: ${toolCalls}`,
      OUTCOME_NOTES[outcome],
      corrected && 'corrected by the user',
    ),
    reply && quoted(reply),
  ]
}

const page = (title: string, blocks: string[]): string =>
  `${[`# ${plain(title)}`, ...blocks].filter(Boolean).join('\n\n')}\n`

export const versionAsMarkdown = (title: string, messages: readonly ExportedMessage[]): string =>
  page(
    title,
    messages.flatMap((message, index) => messageBlocks(message, index + 1, '##')),
  )

export function treeAsMarkdown({ title, head, versions }: ExportedTree): string {
  const numbers = new Map<string | null, number>(versions.map(({ sessionId }, index) => [sessionId, index + 1]))
  const blocks = versions.flatMap(({ sessionId, source, kind, inherited, messages }) => [
    `## ${list(`Version ${numbers.get(sessionId)}`, kind, sessionId === head && 'current')}`,
    inherited > 0 ? `As version ${numbers.get(source)} up to and including message ${inherited}.` : '',
    ...(messages?.flatMap((message, index) => messageBlocks(message, inherited + index + 1, '###')) ?? [
      'This version was deleted or cannot be read.',
    ]),
  ])
  return page(title, blocks)
}
