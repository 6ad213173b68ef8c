// Which of a plan's files the user wants restored.
import type { FilePlan, PlannedFile, ShownFile } from '../../core/files/types.ts'

/** The boxes that the user has changed. A tick lapses if its file changes, so it never overwrites what was not shown. */
export type Ticks = Record<string, { token: string; on: boolean }>

export function isTicked(file: PlannedFile, ticks: Ticks = {}): boolean {
  const own = Object.hasOwn(ticks, file.path) ? ticks[file.path] : undefined
  if (file.verdict === 'blocked' || own?.on === false) return false
  return own?.token === file.token || file.selected
}

export const withTick = (ticks: Ticks | undefined, { path, token }: PlannedFile, on: boolean): Ticks => ({
  ...ticks,
  [path]: { token, on },
})

export const asShown = (plan: FilePlan, ticks?: Ticks): ShownFile[] =>
  plan.files.map(file => ({ path: file.path, token: file.token, ticked: isTicked(file, ticks) }))
