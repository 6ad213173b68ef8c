// What a path holds. "Unknown" is never taken for "absent", since only an absence can lead to a deletion.
import type { Place } from './paths.ts'

/** Why there is no copy of a path. */
export type Uncopied =
  | 'large'
  | 'ignored'
  | 'never-copy'
  | 'no-space'
  | 'unreadable'
  /** A socket, a pipe, a device or another disk. */
  | 'special'
  /** Outside the workspace, or inside `.git` or DSH's home. */
  | 'outside'
  /** Not looked at yet. */
  | 'unseen'

export type State =
  | { kind: 'absent' }
  /** `stamp` is given where the path may have been unknown until now, and tells whether it is still the same file. */
  | { kind: 'file'; hash: string; mode: number; hardLinked?: true; stamp?: string }
  | { kind: 'link'; target: string }
  | { kind: 'folder'; mode: number }
  /** `stamp` changes whenever the content may have. */
  | { kind: 'unknown'; reason: Uncopied; stamp?: string }

export const ABSENT: State = { kind: 'absent' }

/** Equal for equal states. */
export function keyOf(state: State): string {
  switch (state.kind) {
    case 'absent':
      return 'absent'
    case 'file':
      return `file ${state.mode} ${state.hash}`
    case 'link':
      return `link ${state.target}`
    case 'folder':
      return `folder ${state.mode}`
    case 'unknown':
      return `unknown ${state.stamp ?? state.reason}`
  }
}

export const same = (one: State, other: State): boolean => keyOf(one) === keyOf(other)

/** Whether nothing happened between two states, of which the first may have had no copy. */
export const continues = (earlier: State, later: State): boolean =>
  same(earlier, later) ||
  (earlier.kind === 'unknown' && later.kind === 'file' && later.stamp !== undefined && earlier.stamp === later.stamp)

/** One path going from one state to another. */
export interface Move extends Place {
  before: State
  after: State
}

export const reversed = (move: Move): Move => ({ ...move, before: move.after, after: move.before })

/** Who made a change: a file tool or a restore for certain, a command most likely, or perhaps somebody else. */
export type Owner = 'tool' | 'restore' | 'command' | 'unclear'

export interface Change extends Move {
  /** The place in the journal of the call or restore that made it. */
  mark: number
  owner: Owner
}
