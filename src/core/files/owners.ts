// Decides whose change it is, from what was running when it appeared.
import type { Owner } from './state.ts'

/** A file's clock may lag behind ours by a tick. */
const CLOCK_TICK_MS = 50

/** A tool call, from the moment when the earlier states were known until its changes have been looked for. */
export interface Suspect {
  /** Its place in the journal. */
  mark: number
  sessionId: string
  conversation: string
  /** `background` is a job, terminal or external sub-agent that outlives its call. */
  kind: 'tool' | 'command' | 'background'
  /** The paths that it said it would write. */
  paths: ReadonlySet<string>
  startedAt: number
  endedAt?: number
  /** It ran before we were ready, or it is a file tool that failed. */
  doubtful: boolean
}

export interface Evidence {
  path: string
  /** When the file last changed, if it still exists. */
  changedAt?: number
  /** When a file that is new at this path came into being, or an old one was written. Not given for one that we saw renamed. */
  madeAt?: number
  /** Whether a session that these suspects do not cover was writing here too. */
  hasRival(suspect: Suspect): boolean
}

/** At most one claim for each session. With none, the change is the user's or another program's. */
export function claimsOn(evidence: Evidence, suspects: readonly Suspect[]): { mark: number; owner: Owner }[] {
  const nearest = [
    suspects.filter(({ paths }) => paths.has(evidence.path)),
    suspects.filter(({ kind }) => kind === 'command'),
    suspects.filter(({ kind }) => kind === 'background'),
  ].find(group => group.length > 0)
  const newestBySession = new Map(nearest?.toSorted((a, b) => a.mark - b.mark).map(each => [each.sessionId, each]))
  return [...newestBySession.values()].map(suspect => ({
    mark: suspect.mark,
    owner: newestBySession.size > 1 ? 'unclear' : ownerOf(suspect, evidence, suspects),
  }))
}

function ownerOf(suspect: Suspect, evidence: Evidence, suspects: readonly Suspect[]): Owner {
  const { changedAt = 0, madeAt = Infinity, hasRival } = evidence
  const changedLater = Math.floor(changedAt) > (suspect.endedAt ?? Infinity)
  if (suspect.kind === 'background' || suspect.doubtful || changedLater) return 'unclear'
  if (suspect.kind === 'tool') return 'tool'
  // What is older than the command was saved just before it, or was moved here and exists nowhere else.
  const isOlder = madeAt < suspect.startedAt - CLOCK_TICK_MS
  const besideJob = suspects.some(other => other.kind === 'background' && other.conversation !== suspect.conversation)
  return isOlder || besideJob || hasRival(suspect) ? 'unclear' : 'command'
}
