import { lastOf, setAfter, type Log, type LogEvent } from './log.ts'

/** The events whose newest values are a session's permissions. A preset's name alone is not enough: "custom" is any pair. */
const PERMISSION_EVENTS = ['permission/preset', 'sandbox/mode', 'approval/policy'] as const

const SANDBOXES_BY_WIDTH = ['read-only', 'workspace-write', 'danger-full-access']

const sandboxOf = (log: Log): string | undefined => lastOf(log, 'sandbox/mode')?.data.mode
const approvalOf = (log: Log): string | undefined => lastOf(log, 'approval/policy')?.data.policy

export const samePermissions = (one: Log, other: Log): boolean =>
  sandboxOf(one) === sandboxOf(other) && approvalOf(one) === approvalOf(other)

export const allowsMore = (log: Log, than: Log): boolean =>
  SANDBOXES_BY_WIDTH.indexOf(sandboxOf(log) ?? '') > SANDBOXES_BY_WIDTH.indexOf(sandboxOf(than) ?? '')

/** The permission events that a log cut to `length` needs, to have the permissions of the whole log. */
export const permissionsSetAfter = (log: Log, length: number): LogEvent[] =>
  PERMISSION_EVENTS.flatMap(type => setAfter(log, type, length) ?? [])
