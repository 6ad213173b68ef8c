// The lines that join the rows of the tree. A message's versions are dots on one upright line, and the line of the
// next edited message branches off to its right.
import type { OutlineRow } from '../../core/versions/outline.ts'

/** Deeper levels share the last column, so that the text keeps its room. */
export const MAX_COLUMN = 6

/** For each row, an SVG path in a box that is one unit wide for each column, and two high. */
export function railsOf(rows: readonly Pick<OutlineRow, 'depth' | 'number' | 'of'>[]): string[] {
  /** By column: whether its line goes on to a later version. */
  const goesOn: boolean[] = []
  return rows.map(({ depth, number, of }, index) => {
    const column = Math.min(depth, MAX_COLUMN)
    const x = column + 0.5
    const isFirstChild = (rows[index - 1]?.depth ?? depth) < depth
    goesOn.length = column
    const path = goesOn.flatMap((isOpen, left) => (isOpen ? `M${left + 0.5} 0V2` : []))
    if (isFirstChild && depth <= MAX_COLUMN) path.push(`M${x - 1} 0Q${x - 1} 1 ${x} 1`)
    else if (isFirstChild || number > 1) path.push(`M${x} 0V1`)
    if (number < of || (rows[index + 1]?.depth ?? 0) > depth) path.push(`M${x} 1V2`)
    goesOn[column] = number < of
    return path.join('')
  })
}
