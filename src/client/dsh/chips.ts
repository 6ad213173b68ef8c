// What DSH 0.2 keeps beside a composer's text: where in it the mentions, the quotes and a leading command are.

interface Span {
  offset: number
}

export interface Chips {
  references: Span[]
  quotes?: Span[]
  command?: object
}

export interface ChippedText extends Chips {
  text: string
}

export const NO_CHIPS: Chips = { references: [] }

/** With a blank line between them. A command is one only at the start, so the second's becomes plain text. */
export function joinChipped(first: ChippedText, second: ChippedText): ChippedText {
  if (first.text === '') return second
  if (second.text === '') return first
  const before = `${first.text}\n\n`
  const shift = (spans: Span[] = []): Span[] => spans.map(span => ({ ...span, offset: span.offset + before.length }))
  return {
    ...first,
    text: before + second.text,
    references: [...first.references, ...shift(second.references)],
    quotes: [...(first.quotes ?? []), ...shift(second.quotes)],
  }
}
