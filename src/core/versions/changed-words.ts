import { shorten, type Snippet } from '../snippet.ts'
import { wordDiff } from './word-diff.ts'

/**
 * The new text around what changed. Words that were replaced are left out, since the row of the older version has them.
 * Empty if the texts are the same.
 */
export function changedWords(before: string, after: string): Snippet {
  if (before === after) return []
  const parts = wordDiff(before, after)
  if (!parts.some(({ kind, text }) => kind === 'same' && text.trim())) return shorten([{ kind: 'same', text: after }])
  return shorten(parts.filter(({ kind }, index) => kind !== 'removed' || parts[index + 1]?.kind !== 'added'))
}
