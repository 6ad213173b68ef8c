// Turns the parser's error into the place and the cause that a person would look for.
import type { YAMLException } from 'js-yaml'

export interface Fault {
  offset: number
  message: string
}

/** Offsets of what the parser had read when it failed. */
interface Progress {
  /** The last node that it finished. */
  latest: number
  /** The nodes that it was inside, outermost first. */
  open: number[]
  documents: number[]
}

/** What a line that looks right can hold, and the parser's message would not name. */
const HIDDEN_CAUSES: [RegExp, string][] = [
  [/^ *\t/, 'this line is indented with a tab. Use spaces'],
  [/(^|[:-]) *[\u00a0\u3000]/, 'this line holds a no-break or full-width space. Use a plain one'],
  [/^[ -]*\w+：/, 'this line holds a full-width colon. Use ":" and a space'],
  [/^```/, 'this line is a Markdown fence. Remove it'],
]

/** Faults of one value, which the parser reports where that value ends. */
const VALUE_FAULTS: [RegExp, string][] = [
  [/.*(non-printable|valid JSON) character.*/, 'this text holds a control character'],
  [/^unidentified alias "(.*)"/, 'no anchor &$1 comes before *$1'],
  [/^cannot resolve a node with !<.*:js>.*/, '!!js needs an expression'],
  [/^unknown tag !<(.*)>/, 'DSH does not take the tag $1 here'],
]

const CLOSERS: Record<string, string> = { '[': ']', '{': '}', '"': 'quote', "'": 'quote' }

export function explain(text: string, { reason, mark }: YAMLException, { latest, open, documents }: Progress): Fault {
  if (text.includes('\0'))
    return { offset: 0, message: 'DSH reads UTF-8 only. This file holds zero bytes, as UTF-16 does' }
  if (documents.length > 1) {
    const offset = text.lastIndexOf('\n---', documents[1]) + 1
    return { offset, message: 'DSH reads one YAML document. Remove this "---"' }
  }
  const offset = mark.position
  if (/^\[\] *$/m.test(text.slice(0, offset))) return { offset, message: 'the "[]" above ends the list. Remove it' }

  // A line with a hidden cause is often read as the start of a long text, so the parser fails further down.
  const hidden = hiddenCause(text, latest) ?? hiddenCause(text, offset)
  if (hidden) return hidden

  const opening = open.findLast(start => text.charAt(start) in CLOSERS)
  if (opening !== undefined && /^unexpected end|^missed comma/.test(reason))
    return { offset: opening, message: `this value must end with a ${CLOSERS[text.charAt(opening)]}: ${reason}` }

  const valueFault = VALUE_FAULTS.find(([pattern]) => pattern.test(reason))
  if (valueFault) return { offset: open.at(-1) ?? offset, message: reason.replace(...valueFault) }
  return { offset, message: reason.replace('duplicated mapping key', 'this key is repeated. Keys must be unique') }
}

function hiddenCause(text: string, within: number): Fault | undefined {
  const start = text.slice(0, within).lastIndexOf('\n') + 1
  const [line = ''] = text.slice(start).split('\n', 1)
  const cause = HIDDEN_CAUSES.find(([pattern]) => pattern.test(line))
  return cause && { offset: start + line.search(/[^ \t-]|$/), message: cause[1] }
}
