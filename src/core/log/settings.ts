// What a session is set to: its permissions, plan mode, preset and title.
import { lastOf, setAfter, type Log, type LogEvent } from './log.ts'

/** The events whose newest values are a session's permissions. A preset's name alone is not enough: "custom" is any pair. */
const PERMISSION_EVENTS = ['permission/preset', 'sandbox/mode', 'approval/policy'] as const

const SANDBOXES_BY_WIDTH = ['read-only', 'workspace-write', 'danger-full-access']

const sandboxOf = (log: Log): string | undefined => lastOf(log, 'sandbox/mode')?.data.mode
const approvalOf = (log: Log): string | undefined => lastOf(log, 'approval/policy')?.data.policy
const presetOf = (log: Log): string | undefined => lastOf(log, 'permission/preset')?.data.preset

/** DSH 0.2's "auto" preset has full access with each call reviewed, and only its name says so. */
const isReviewed = (log: Log): boolean => presetOf(log) === 'auto'

export const samePermissions = (one: Log, other: Log): boolean =>
  [sandboxOf, approvalOf, isReviewed].every(settingOf => settingOf(one) === settingOf(other))

export const allowsMore = (log: Log, than: Log): boolean =>
  SANDBOXES_BY_WIDTH.indexOf(sandboxOf(log) ?? '') > SANDBOXES_BY_WIDTH.indexOf(sandboxOf(than) ?? '')

/** The events that a log cut to `length` needs, to have the permissions and the team mode of the whole log. */
export const settingsChangedAfter = (log: Log, length: number): LogEvent[] =>
  [...PERMISSION_EVENTS, 'team/mode' as const].flatMap(type => setAfter(log, type, length) ?? [])

export const isPlanning = (log: Log, end?: number): boolean => lastOf(log, 'plan/mode', end)?.data.active ?? false

export const chosenPresetOf = (log: Log): string | undefined => lastOf(log, 'agent-preset/selected')?.data.agentPreset

export interface Title {
  text: string
  /** Whether the user gave it. */
  isNamed: boolean
  /** Whether it is only the start of the first message, which DSH shows until it has generated one. */
  isPlaceholder: boolean
  seq: number
  time: number
}

export function titleOf(log: Log): Title | undefined {
  const event = lastOf(log, 'session/title')
  if (!event) return undefined
  const { data, seq, time } = event
  const author = data.source?.kind
  return { text: data.title, isNamed: author === 'user', isPlaceholder: author === 'fallback', seq, time }
}

/** The title that a log cut to `length` is to be given. A placeholder would keep the very text that is being edited. */
export function titleSetAfter(log: Log, length: number): string | undefined {
  const title = titleOf(log)
  return title && title.seq >= length && !title.isPlaceholder ? title.text : undefined
}
