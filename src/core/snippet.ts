// One line of a text, cut to the part that matters: what a search found, or what an edit changed.
import { fold } from './search.ts'

export type Snippet = { kind: 'same' | 'added' | 'removed' | 'found'; text: string }[]

const LENGTH = 160
/** How much text is kept on each side of a marked piece. Even a phone shows the first one. */
const CONTEXT = 24

/** Cuts at a space if there is one near. */
const startOf = (text: string, length: number): string =>
  text.length <= length
    ? text
    : `${text
        .slice(0, length)
        .replace(/ \S{0,12}$/, '')
        .toWellFormed()}…`

const endOf = (text: string, length: number): string =>
  text.length <= length
    ? text
    : `…${text
        .slice(-length)
        .replace(/^\S{0,12} /, '')
        .toWellFormed()}`

/** A marked line break has to be seen, and any other white space is one space. */
const inOneLine = ({ kind, text }: Snippet[number]): string =>
  (kind !== 'same' && text.trim() === '' ? text.replace(/\n/g, '↵') : text).replace(/\s+/g, ' ')

export function shorten(pieces: Snippet): Snippet {
  const snippet: Snippet = []
  let room = LENGTH
  for (const [index, piece] of pieces.entries()) {
    let text = inOneLine(piece)
    if (piece.kind === 'same' && index < pieces.length - 1 && text.length > 2 * CONTEXT)
      text = (index === 0 ? '' : startOf(text, CONTEXT).slice(0, -1)) + endOf(text, CONTEXT)
    if (text) snippet.push({ kind: piece.kind, text: startOf(text, room) })
    room -= text.length
    if (room < 0) break
  }
  return snippet
}

/** Around the first of the words that the text has. */
export function snippetOfMatch(text: string, words: readonly string[]): Snippet {
  const folded = fold(text)
  const word = words.find(each => folded.includes(each)) ?? ''
  // Lower case has another length for a few letters, and then the place is only roughly right.
  const start = folded.indexOf(word)
  const end = start + word.length
  const after = { kind: 'same', text: text.slice(end, end + 2 * LENGTH) } as const
  if (!word) return shorten([after])
  return shorten([
    { kind: 'same', text: text.slice(Math.max(0, start - LENGTH), start) },
    { kind: 'found', text: text.slice(start, end) },
    after,
  ])
}
