// Which versions of a conversation lose their sidebar row.

export interface RowFacts {
  head: string
  /** The versions that have a row now. */
  rows: readonly string[]
  /** Whether the head moved away from a version, and the user did not choose to keep its row. */
  wasLeft(session: string): boolean
  isWorking(session: string): boolean
}

export interface RowPlan {
  hide: string[]
  /** To be hidden once their work is done. */
  waiting: string[]
}

export function planRows({ head, rows, wasLeft, isWorking }: RowFacts): RowPlan {
  // The user has archived the head. Hiding the others would leave the conversation with no row.
  if (!rows.includes(head)) return { hide: [], waiting: [] }
  const surplus = rows.filter(session => session !== head && wasLeft(session))
  const { hide = [], waiting = [] } = Object.groupBy(surplus, session => (isWorking(session) ? 'waiting' : 'hide'))
  return { hide, waiting }
}
