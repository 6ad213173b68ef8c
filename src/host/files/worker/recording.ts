// Follows each tool call from its start until its changes are in the journal.

import type { Suspect } from '../../../core/files/owners.ts'
import { same, type State } from '../../../core/files/state.ts'
import type { FilesStatus, Gap } from '../../../core/files/types.ts'
import { within } from '../../within.ts'
import { realFolder, sight, slashed, stampAt } from './disk.ts'
import { headOf } from './git.ts'
import type { FileStore } from './store.ts'
import { Workspace } from './workspace.ts'

const IDLE_MS = 60 * 60_000

export interface Occasion {
  sessionId: string
  conversation: string
  /** The id of the message or the tool call. */
  key: string
  folder: string | undefined
  isLocal: boolean
}

export interface CallEnd {
  endedAt: number
  failed: boolean
  /** It left something running, and `release` follows when that has ended. */
  lingers: boolean
}

interface Call extends Suspect {
  paths: Set<string>
  workspace?: Workspace
  /** What the paths held that it writes where we make no copies. */
  outside: Map<string, State>
  gap?: Gap
}

export class Recording {
  readonly #store: FileStore
  readonly #workspaces = new Map<string, Workspace>()
  readonly #remoteFolders = new Set<string>()
  readonly #calls = new Map<number, Call>()
  readonly #background = new Map<number, Call>()
  /** Calls that have ended, and whose changes are still being looked for. */
  readonly #closing = new Map<Call, Promise<void>>()
  /** The marks of calls whose end could not be stored. While one is open, it passes for a call that runs. */
  readonly #unended = new Set<number>()

  constructor(store: FileStore) {
    this.#store = store
  }

  note(kind: 'message' | 'read', occasion: Occasion): void {
    const { db, journal } = this.#store
    const workspace = db.transaction(() => {
      const found = kind === 'message' ? this.#workspaceOf(occasion) : undefined
      journal.end(journal.begin({ ...occasion, kind, root: found?.root, head: found && headOf(found.root) }))
      return found
    })
    if (workspace && !workspace.isScanned) void workspace.scan()
  }

  /** Resolves when the call may run. */
  async begin(id: number, kind: 'tool' | 'command', occasion: Occasion): Promise<void> {
    const { db, journal } = this.#store
    const call = db.transaction((): Call => {
      const workspace = this.#workspaceOf(occasion)
      return {
        mark: journal.begin({ ...occasion, kind, root: workspace?.root }),
        sessionId: occasion.sessionId,
        conversation: occasion.conversation,
        kind,
        workspace,
        paths: new Set(),
        outside: new Map(),
        startedAt: Date.now(),
        doubtful: false,
        gap: workspace ? undefined : occasion.isLocal ? 'failed' : 'remote',
      }
    })
    this.#calls.set(id, call)
    if (!call.workspace) return
    // What this scan finds was there before the call.
    const gap = kind === 'command' ? await call.workspace.scan() : undefined
    call.gap ??= gap
    call.startedAt = Date.now()
    if (!gap && call.endedAt === undefined) call.workspace.suspects.add(call)
  }

  /** Copies a path that the call is about to write. */
  intend(id: number, hostPath: string, askedAt: number): void {
    const call = this.#calls.get(id)
    const path = slashed(hostPath)
    if (!call?.workspace || call.paths.has(path) || call.outside.has(path)) return
    // If the tool has stopped waiting, the path may hold its work already, which no other call must be blamed for.
    if (Date.now() - askedAt >= this.#store.settings.limits.deadlineMs) {
      call.paths.add(path)
      this.overdue(id)
    }
    if (this.#store.bounds.isOutside(call.workspace.root, path)) call.outside.set(path, stampAt(path))
    else for (const each of [...call.workspace.look([path]), path]) call.paths.add(each)
  }

  /** The call went ahead without waiting for us. */
  overdue(id: number): void {
    const call = this.#calls.get(id)
    if (call) Object.assign(call, { gap: call.gap ?? 'slow', doubtful: true })
  }

  /** A file tool's changes are recorded when this returns. A command's follow while the model works. */
  end(id: number, { endedAt, failed, lingers }: CallEnd): void {
    const call = this.#calls.get(id)
    if (!call) return
    this.#calls.delete(id)
    call.endedAt = endedAt
    call.doubtful ||= failed && call.kind === 'tool'
    if (lingers && call.workspace?.suspects.has(call)) {
      const rest: Call = { ...call, kind: 'background', paths: new Set(), outside: new Map(), endedAt: undefined }
      this.#background.set(id, rest)
      call.workspace.suspects.add(rest)
    }
    this.#close(call)
  }

  release(id: number): void {
    const rest = this.#background.get(id)
    this.#background.delete(id)
    if (rest) this.#close(rest)
  }

  /** Waits, up to the deadline, until what these calls have changed so far is in the journal. By default, all calls. */
  async catchUp(marks?: readonly { id: number }[]): Promise<void> {
    const matters = (call: Call): boolean => marks?.some(({ id }) => id === call.mark) ?? true
    const pending = [
      ...[...this.#closing].flatMap(([call, closed]) => (matters(call) ? [closed] : [])),
      ...[...this.#background.values()].filter(matters).map(call => call.workspace?.scan()),
    ]
    await within(this.#store.settings.limits.deadlineMs, Promise.all(pending))
    for (const mark of this.#unended) {
      this.#store.journal.end(mark, { gap: 'failed' })
      this.#unended.delete(mark)
    }
  }

  /** Keeps what a restore wrote from being put down to a job that is running. */
  acknowledge(paths: readonly string[]): void {
    for (const workspace of this.#workspaces.values()) {
      if (workspace.suspects.size > 0) workspace.acknowledge(paths)
    }
  }

  limited(): FilesStatus['limited'] {
    return [
      ...[...this.#remoteFolders].map(folder => ({ folder, limit: 'remote' as const })),
      ...[...this.#workspaces.values()].flatMap(({ root, limit }) => (limit ? [{ folder: root, limit }] : [])),
    ]
  }

  /** Frees the memory of workspaces that nobody has worked in for a while. */
  dropIdle(): void {
    for (const [root, { usedAt, suspects }] of this.#workspaces) {
      if (suspects.size === 0 && usedAt < Date.now() - IDLE_MS) this.#workspaces.delete(root)
    }
  }

  #workspaceOf({ folder, isLocal }: Occasion): Workspace | undefined {
    if (folder && !isLocal) this.#remoteFolders.add(folder)
    if (!folder || !isLocal || typeof sight(`${folder}/.`) !== 'object') return undefined
    const root = realFolder(folder)
    const workspace = this.#workspaces.get(root) ?? new Workspace(this.#store, root)
    this.#workspaces.set(root, workspace)
    workspace.use()
    return workspace
  }

  #close(call: Call): void {
    const closed = this.#collect(call).catch(() => void this.#unended.add(call.mark))
    this.#closing.set(call, closed)
    void closed.then(() => this.#closing.delete(call))
  }

  async #collect(call: Call): Promise<void> {
    const { db, journal } = this.#store
    const { workspace, mark } = call
    const head = workspace && call.kind === 'command' ? headOf(workspace.root) : undefined
    try {
      if (workspace?.suspects.has(call)) {
        workspace.look(call.paths)
        const gap = call.kind === 'tool' ? undefined : await workspace.scan()
        call.gap ??= gap
      }
    } catch {
      // The workspace has let go of its suspects, which is noted next.
    }
    if (!workspace?.suspects.delete(call)) call.gap ??= 'failed'
    db.transaction(() => {
      for (const [path, before] of call.outside) {
        const after = stampAt(path)
        if (!same(before, after))
          journal.record({ mark, root: workspace?.root ?? '', path, before, after, owner: 'tool' })
      }
      journal.end(mark, { gap: call.gap, head })
    })
  }
}
