// Finds the `@file`, `@session` or `/skill` that is being typed, by the composer's rules.
import type { Mention } from '../dsh/port.ts'

/** No mention is longer, and a message of megabytes is not searched on each key. */
const LOOK_BACK = 1024

const QUOTED_PATH = /(?<=^|\s)@"([^"\n]*)$/u
const NAME = /(?<=^|\s)@(\S*)$/u
/** Not in a word, a path or a URL. */
const SKILL = /(?<![\p{L}\p{N}_/]|\S:)\/([^\s/]*)$/u

export function mentionAt(text: string, caret: number): Mention | undefined {
  const before = text.slice(Math.max(0, caret - LOOK_BACK), caret)
  const quoted = QUOTED_PATH.exec(before)
  const [typed, query = ''] = quoted ?? NAME.exec(before) ?? SKILL.exec(before) ?? []
  if (!typed) return undefined
  const start = caret - typed.length
  return {
    trigger: typed.charAt(0),
    query,
    quoted: quoted !== null,
    start,
    end: caret,
    isLeading: text.search(/\S/) === start,
  }
}
