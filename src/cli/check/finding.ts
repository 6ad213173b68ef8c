export interface Finding {
  /** `file:line:column`. */
  place: string
  /** An error is something that DSH refuses or skips, or that turns editing off. */
  level: 'error' | 'note'
  message: string
}

export function error({ place }: { place: string }, message: string): Finding {
  return { place, level: 'error', message }
}

export function note({ place }: { place: string }, message: string): Finding {
  return { place, level: 'note', message }
}
