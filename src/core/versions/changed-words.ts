import { shorten, type Snippet } from '../snippet.ts'
import { wordDiff, type DiffPart } from './word-diff.ts'

/** Nothing is marked in a text that is all new. */
function partsOf(before: string, after: string): DiffPart[] {
  const parts = wordDiff(before, after)
  return parts.some(({ kind, text }) => kind === 'same' && text.trim()) ? parts : [{ kind: 'same', text: after }]
}

/**
 * The new text around what changed. Words that were replaced are left out, since the row of the older version has them.
 * Empty if the texts are the same.
 */
export function changedWords(before: string, after: string): Snippet {
  if (before === after) return []
  const parts = partsOf(before, after)
  return shorten(parts.filter(({ kind }, index) => kind !== 'removed' || parts[index + 1]?.kind !== 'added'))
}

/** An original's text around the words that an edit of it does not have. Undefined if the edit has them all. */
export function ownWords(original: string, edited: string): Snippet | undefined {
  const parts = partsOf(edited, original).filter(({ kind }) => kind !== 'removed')
  return parts.some(({ kind }) => kind === 'added') ? shorten(parts) : undefined
}
