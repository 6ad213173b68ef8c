// The steps that every new version takes, whether an edit or a rewrite makes it. docs/architecture.md lists them.
import type { FilePoint, ShownFile } from '../../core/files/types.ts'
import { excerptOf } from '../../core/log/content.ts'
import { modelAt, type Log, type Message } from '../../core/log/log.ts'
import { findFlaw } from '../../core/log/verify.ts'
import type { EditReply } from '../../core/replies.ts'
import { stopsWork } from '../../core/status.ts'
import type { UnplacedVersion } from '../../core/versions/place.ts'
import type { MessageFacts } from '../../core/versions/version.ts'
import type { BranchPlan } from '../dsh/port.ts'
import { passOn, type Inheritance } from '../inherit/inheritance.ts'
import { statusOf, type Plugin } from '../plugin.ts'
import { refuse } from '../refusal.ts'
import type { Step } from '../store/journal.ts'
import { checkFiles, restoreAsStep, type FilesToRestore } from './restore.ts'
import { refuseUnseenWork, stopWork } from './stop.ts'
import { readSession } from './target.ts'

/** What each request for a new version has. */
export interface VersionRequest {
  sessionId: string
  requestId: string
  archive?: boolean
  shown?: string[]
  restoreFiles?: boolean
  shownFiles?: ShownFile[]
}

export interface VersionPlan extends Omit<BranchPlan, 'announce'> {
  version: Pick<UnplacedVersion, 'kind' | 'replaced' | 'message' | 'position' | 'detail'>
  /** What its first turn starts with, the message that matters last. With none, nothing runs. */
  sends: Message[]
  inheritance: Inheritance
  stops: boolean
  files: FilesToRestore | undefined
  /** Refuses if the source has gone on in a way that the plan does not allow for. */
  checkSource?(now: Log): void
}

export interface Made {
  reply: EditReply
  /** The id of the message that it was sent, if any. */
  sent?: string
  /** Resolves when that is in the transcript, or the turn has ended without it. */
  begun?: Promise<unknown>
}

export const factsOf = (log: Log, { id, content }: Message, at: { seq: number; time: number }): MessageFacts => ({
  id,
  excerpt: excerptOf(content),
  model: modelAt(log, at.seq),
  time: at.time,
})

/** Refuses to stop work, or to restore files to `point`, in any other way than the user was shown. */
export async function planEffects(
  plugin: Plugin,
  inheritance: Inheritance,
  point: FilePoint,
  { sessionId, archive, shown, restoreFiles, shownFiles }: VersionRequest,
): Promise<Pick<VersionPlan, 'inheritance' | 'stops' | 'files'>> {
  const stops = stopsWork(statusOf(plugin), archive)
  if (stops) refuseUnseenWork(plugin, inheritance, shown)
  const files = restoreFiles ? { sessionId, point, shownFiles } : undefined
  if (files) await checkFiles(plugin, files, stops)
  return { inheritance, stops, files }
}

export async function makeVersion(
  plugin: Plugin,
  plan: VersionPlan,
  { sessionId, requestId, archive, shown }: VersionRequest,
  record: (step: Step) => void,
): Promise<Made> {
  const { host } = plugin
  const { cut, planMode, inheritance, sends } = plan
  const described = { ...plan.version, source: sessionId, sent: sends.at(-1)?.id, requestId }
  const announce = (session: string, isWhole?: true): void =>
    record({ kind: 'branch', version: { ...described, session }, archive, isWhole })
  const branch = await host.branch({ ...plan, announce })

  // Against the source as it is now, since its permissions may have changed meanwhile.
  const { events } = await readSession(host, sessionId)
  plan.checkSource?.(events)
  const expected = { source: events, history: inheritance.history, inbox: cut.putBack, planMode }
  const flaw = findFlaw(expected, await branch.inspect())
  if (flaw) refuse('unverified', flaw)

  if (plan.stops) await stopWork(plugin, inheritance, shown, record)
  // The restore goes by the id of the version that it is made for.
  if (plan.files) await restoreAsStep(plugin, plan.files, branch.id, record)

  const { begun } = await passOn(plugin, inheritance, branch.id, async () => {
    const started = await branch.send(sends)
    if (sends.length === 0) announce(branch.id, true)
    return started
  })
  return { reply: { sessionId: branch.id, messageId: plan.version.message.id }, sent: described.sent, begun }
}
