// The types that the package publishes. They reach no library, since the package installs none.
import type { EditOptions, MessageRequest, RewriteOptions } from '../../core/endpoints.ts'
import type { Result } from '../../core/failure.ts'
import type { FilePlan, Restored } from '../../core/files/types.ts'
import type { ArchivedOriginal, Arrival, EditReply, ExportedFile } from '../../core/replies.ts'
import type { ExportKind } from '../../core/versions/export.ts'
import type { Label, RewriteKind } from '../../core/versions/version.ts'

type Request = MessageRequest & { requestId?: string }

export type NewVersion = EditReply & Pick<Arrival, 'stillVisible'>

/** No method rejects: a failure is a result with a `code`. */
export interface ChatEdit {
  /** Edits a message and archives the original, as the editor does. Open tabs follow to the new version. */
  edit(request: Request & EditOptions): Promise<Result<NewVersion>>
  /** Gives a reply another text. Later turns stay, and nothing runs. */
  correctReply(request: Request & Omit<RewriteOptions, 'restoreFiles'> & { text: string }): Promise<Result<NewVersion>>
  /** Takes out the turn that holds the named message. Later turns stay, and nothing runs. */
  removeTurn(request: Request & Omit<RewriteOptions, 'text'>): Promise<Result<NewVersion>>
  /** Runs a turn again from the step that holds the named reply or event. `text` is a word of guidance. */
  redoFrom(request: Request & RewriteOptions): Promise<Result<NewVersion>>
  /** A message's text as it was typed. */
  getText(request: MessageRequest): Promise<Result<string>>
  /** The files that have changed since a message. An edit with `restoreFiles` puts back those that are `selected`. */
  changedFiles(request: MessageRequest): Promise<Result<FilePlan>>
  /** Undoes the newest restore in a session's conversation, apart from files that have changed since. */
  undoRestore(sessionId: string): Promise<Result<Restored>>
  /** Fails with `not-archived` if the session works or would lose a worktree. */
  archive(sessionId: string): Promise<Result<void>>
  /** A later switch leaves the session in the sidebar. */
  unarchive(sessionId: string): Promise<Result<null>>
  listArchived(): Promise<Result<ArchivedOriginal[]>>
  /** The versions in a session's conversation, in the order of the Versions tab. */
  versions(sessionId: string, options?: { withHidden?: boolean }): Promise<Result<ListedVersion[]>>
  /** Names or hides a version. What is left out stays as it is, and an empty name takes the name away. */
  label(request: { sessionId: string; messageId: string } & Label): Promise<Result<null>>
  export(request: { sessionId: string; as: ExportKind }): Promise<Result<ExportedFile>>
}

export interface ListedVersion extends Label {
  /** Only for a rewrite: which it is, and what sets it apart. */
  kind?: RewriteKind
  detail?: string
  /** Unique in the conversation. Where a rewrite has put a message in it twice, more follows that message's id. */
  messageId: string
  /** The session to open for it. */
  sessionId: string
  /** Its place among the versions of its message, from 1, and how many those are. */
  number: number
  of: number
  /** How many edited messages come before it. */
  depth: number
  excerpt: string
  model: string
  time: number
  /** Whether the session that was asked about holds it. */
  current: boolean
}
