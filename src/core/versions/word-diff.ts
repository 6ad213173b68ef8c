import { diffArrays } from 'diff'

const KINDS = ['same', 'removed', 'added'] as const

export interface DiffPart {
  kind: (typeof KINDS)[number]
  text: string
}

/** Past these, a changed stretch is shown as replaced whole, so that the page stays responsive. */
const BUDGET_MS = 150
const MAX_WORD_DIFF_LENGTH = 100_000
/** How much of a shared start or end is still compared, so that it is not cut in the middle of a changed word. */
const MARGIN = 2000

// Chinese has no spaces; the segmenter knows its words.
const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' })
const words = (text: string): string[] => Array.from(segmenter.segment(text), ({ segment }) => segment)
const lines = (text: string): string[] => text.split(/(?<=\n)/)

/** Narrows down from the shared ends to lines to words, since splitting megabytes into words takes seconds. */
export function wordDiff(before: string, after: string): DiffPart[] {
  const deadline = Date.now() + BUDGET_MS
  function compare(split: (text: string) => string[], old: string, now: string): DiffPart[] {
    const timeout = deadline - Date.now()
    const changes = (timeout > 0 && diffArrays(split(old), split(now), { timeout })) || [
      { removed: true, added: false, value: [old] },
      { removed: false, added: true, value: [now] },
    ]
    return changes.map(({ added, removed, value }) => ({
      kind: added ? 'added' : removed ? 'removed' : 'same',
      text: value.join(''),
    }))
  }

  const { start, end } = sharedEnds(before, after)
  const middle = (text: string): string => text.slice(start, text.length - end)
  const parts: DiffPart[] = [{ kind: 'same', text: before.slice(0, start) }]
  for (const part of compare(lines, middle(before), middle(after))) {
    const old = parts.at(-1)
    const refine =
      part.kind === 'added' && old?.kind === 'removed' && old.text.length + part.text.length < MAX_WORD_DIFF_LENGTH
    if (refine) parts.splice(-1, 1, ...compare(words, old.text, part.text))
    else parts.push(part)
  }
  parts.push({ kind: 'same', text: before.slice(before.length - end) })
  return intoStretches(parts)
}

function sharedEnds(one: string, other: string): { start: number; end: number } {
  const shorter = Math.min(one.length, other.length)
  let start = 0
  let end = 0
  while (start < shorter && one.charCodeAt(start) === other.charCodeAt(start)) start++
  while (end < shorter - start && one.charCodeAt(one.length - 1 - end) === other.charCodeAt(other.length - 1 - end))
    end++
  return { start: Math.max(0, start - MARGIN), end: Math.max(0, end - MARGIN) }
}

/** Changes with only spaces between them read better as one: all that was removed, then all that was added. */
function intoStretches(parts: DiffPart[]): DiffPart[] {
  let last = { same: '', removed: '', added: '' }
  const stretches = [last]
  for (const [index, { kind, text }] of parts.entries()) {
    const changing = last.removed !== '' || last.added !== ''
    if (kind !== 'same' || !changing) last[kind] += text
    else if (/^ +$/.test(text) && (parts[index + 1]?.kind ?? 'same') !== 'same') {
      last.removed += text
      last.added += text
    } else stretches.push((last = { same: text, removed: '', added: '' }))
  }
  return stretches.flatMap(stretch => KINDS.map(kind => ({ kind, text: stretch[kind] })).filter(part => part.text))
}
