import { reasonOf } from '../core/failure.ts'

/** Tells the terminal, for a problem that no caller is waiting to hear of. */
export function report(problem: unknown): void {
  console.error(`[chat-edit] ${reasonOf(problem)}`)
}
