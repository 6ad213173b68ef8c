// How a command ends.
export const EXIT = { fine: 0, problemsFound: 1, failed: 2 }

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
