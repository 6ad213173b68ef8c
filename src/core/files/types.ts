// What the browser, the service and the engine get to know about files.
import type { Uncopied } from './state.ts'

/** A moment in a conversation that files can go back to. Message ids are those of typed messages, oldest first. */
export type FilePoint =
  /** Before the first of the messages that an edit replaces, or before a tool call that followed it. */
  | { kind: 'before'; messageIds: string[]; callId?: string }
  /** As the last of the messages in a history left them. With none, as the conversation found them. The restores named count as part of that history. */
  | { kind: 'after'; messageIds: string[]; withRestores?: string[] }
  /** As a version last left them. */
  | { kind: 'version'; sessionId: string }
  /** Without the changes made in answer to one message. */
  | { kind: 'turn'; messageId: string }
  /** Without the changes of these tool calls, which followed those messages, and of their sub-agents up to the call `until`. */
  | { kind: 'calls'; messageIds: string[]; callIds: string[]; until?: string }
  /** Without the changes of one restore. */
  | { kind: 'undo'; restoreId: string }

/** Why a path cannot be put back. */
export type Blocker =
  | Uncopied
  | 'copy-lost'
  | 'hard-link'
  /** Something that is not a folder stands where one of its folders was. */
  | 'parent'
  | 'not-empty'

/**
 * `conflict`: somebody else changed it too. `unclear`: the change may be somebody else's. `last-copy`: it may be what is
 * left of something deleted that does not come back, as after `gzip` of a large file or `mv` of one with a hand edit.
 */
export type Verdict = 'safe' | 'conflict' | 'unclear' | 'last-copy' | 'blocked'

/** What has happened to a path since the point. A restore does the opposite. */
export type Difference = 'added' | 'changed' | 'deleted'

/** A path as the user was shown it. */
export interface FilePick {
  /** Relative to the plan's folder, or absolute if it lies elsewhere. */
  path: string
  /** Stands for what the path holds and what it would get. */
  token: string
}

export interface ShownFile extends FilePick {
  ticked: boolean
}

export interface PlannedFile extends FilePick {
  difference: Difference
  isFolder: boolean
  verdict: Verdict
  blocker?: Blocker
  duringCommand: boolean
  /** Whether its box starts ticked. */
  selected: boolean
}

/** Why only the file tools are recorded in a folder, or for `remote`, nothing. */
export type FolderLimit = 'broad-folder' | 'large-folder' | 'remote'

/** Why changes may be missing from a plan. */
export type Gap =
  FolderLimit | 'off' | 'file-tools' | 'not-recorded' | 'expired' | 'running' | 'cut-short' | 'slow' | 'failed'

export type RestoreObstacle = 'working' | 'merging'

export interface Commit {
  id: string
  subject: string
}

export interface GitFacts {
  /** Set if another branch is checked out now. Nothing is selected then. */
  branch?: { was: string; now: string }
  /** Whether HEAD has moved. A restore then shows as uncommitted changes. */
  moved: boolean
  /** The newest of the commits made since. */
  commits: Commit[]
  commitCount: number
}

export interface FilePlan {
  point: FilePoint
  folder?: string
  files: PlannedFile[]
  gaps: Gap[]
  git?: GitFacts
  /** Why the record could not be read. Nothing is listed then. */
  problem?: string
  /** What would make a restore be refused now. The conversation's own turns do not count, as an edit stops them. */
  obstacle?: RestoreObstacle
}

export interface Hunk {
  oldStart: number
  newStart: number
  /** Each starts with `+`, `-`, a space or a backslash, as in a unified diff. */
  lines: string[]
}

/** From the earlier state of a path to the later one. */
export interface FileDiff {
  path: string
  difference: Difference
  hunks: Hunk[]
  /** Why there are no hunks, though the content differs. */
  omitted?: 'binary' | 'too-long' | 'no-copy'
  mode?: { was: number; now: number }
}

export interface RestoreProgress {
  done: number
  total: number
}

export interface Restored {
  restored: string[]
  /** The listed paths that still differ. */
  kept: string[]
}

export type RestoreOutcome =
  | ({ ok: true } & Restored)
  /** Nothing was written. */
  | { ok: false; code: RestoreObstacle }
  | { ok: false; code: 'changed'; plan: FilePlan }
  /** It was rolled back, apart from the `stranded` paths, whose earlier content an undo still offers. */
  | { ok: false; code: 'failed'; reason: string; stranded: string[] }

export interface PastRestore {
  id: string
  sessionId: string
  at: number
  /** How many messages the conversation has had since. An edit's own is the first. */
  messagesSince: number
  /** `interrupted`: it failed or DSH was killed, and all but its `paths` were rolled back. */
  state: 'done' | 'interrupted'
  /** The restore that this one undid. */
  undoes?: string
  /** The files that it changed, and that no undo has put back. */
  paths: string[]
}

/** What the "Files" bar shows. */
export interface VersionFiles {
  /** How the disk differs from the version. */
  plan: FilePlan
  /** A restore that has just been made, and what undoing it would do. */
  undo?: { restore: PastRestore; plan: FilePlan }
}

export interface FilesStatus {
  bytes: number
  /** Why nothing is recorded, though the config asks for it. */
  problem?: string
  /** The store is at its cap, or the disk is nearly full, so no new copies are made. */
  full: boolean
  limited: { folder: string; limit: FolderLimit }[]
}
