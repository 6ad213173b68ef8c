// Whether a history may be rewritten, and what that would do. The user is shown this, and a rewrite starts from it.
import { randomUUID } from 'node:crypto'
import type { RequestOf } from '../../core/endpoints.ts'
import { mayChangeFiles } from '../../core/files/tools.ts'
import type { FilePoint } from '../../core/files/types.ts'
import { excerptOf, textOf } from '../../core/log/content.ts'
import { lostSummaryOf, turnsFrom } from '../../core/log/cost.ts'
import { skim, type Log, type ModelChoice } from '../../core/log/log.ts'
import { pointAt, pointWithout } from '../../core/log/rewrite/file-points.ts'
import { correctedId } from '../../core/log/rewrite/marks.ts'
import type { TurnStep } from '../../core/log/rewrite/redo.ts'
import { correction, excerptOfTurn, redo, removal, replyAt, type Rewrite } from '../../core/log/rewrite/rewrite.ts'
import { isPlanning } from '../../core/log/settings.ts'
import { toolsCalled } from '../../core/log/tools.ts'
import { whyNotRewritable } from '../../core/policy.ts'
import type { RewritePlan } from '../../core/replies.ts'
import type { SessionLog } from '../dsh/port.ts'
import { describeInheritance, planInheritance, type Inheritance } from '../inherit/inheritance.ts'
import { statusOf, type Plugin } from '../plugin.ts'
import { refuse, refuseIf, valueOf } from '../refusal.ts'
import { isConversationBusy, refuseMissingWorkspace, statusForEditing } from './preconditions.ts'
import { readSession, seqNamed } from './target.ts'

type Request = RequestOf<'planRewrite'> & { text?: string }

interface Rewritten extends Rewrite {
  /** What sets the version apart in a list. */
  detail: string
  /** The source's events whose work the version no longer holds. */
  dropped: Log
  /** Where files go back to, if they are restored. */
  point: FilePoint
  step?: TurnStep
}

export interface PlannedRewrite extends Rewritten {
  source: SessionLog
  model: ModelChoice
  planMode: boolean
  inheritance: Inheritance
}

const excerptOfText = (text: string): string => excerptOf([{ type: 'text', text }])

const REWRITERS: Record<Request['kind'], (log: Log, seq: number, model: ModelChoice, text: string) => Rewritten> = {
  correct(log, seq, model, text) {
    const { id, content } = replyAt(log, seq)?.data.message ?? refuse('reply-not-found')
    const reply = { id: correctedId(id, randomUUID().slice(0, 8)), text: text || textOf(content) }
    const rewrite = valueOf(correction(log, seq, model, reply))
    return { ...rewrite, detail: excerptOfText(text), dropped: [], point: pointWithout(log, []) }
  },
  remove(log, seq, model) {
    const { turn, ...rewrite } = valueOf(removal(log, seq, model))
    return { ...rewrite, detail: excerptOfTurn(turn), dropped: turn, point: pointWithout(log, turn) }
  },
  redo(log, seq, _, text) {
    const rewrite = valueOf(redo(log, seq))
    const { step, cut } = rewrite
    const detail = [step.number, excerptOfText(text)].filter(Boolean).join(' · ')
    return { ...rewrite, detail, dropped: skim(log, cut.length), point: pointAt(log, cut.length) }
  },
}

export async function planRewrite(plugin: Plugin, request: Request): Promise<PlannedRewrite> {
  const { host } = plugin
  const { kind, sessionId, text = '' } = request
  const { status, config } = statusForEditing(plugin)
  const source = await readSession(host, sessionId)
  const hasTurn = host.workOf(sessionId).some(work => work.kind === 'turn' || work.kind === 'compaction')
  const subject = { kind, subagent: source.subagent, working: isConversationBusy(plugin, sessionId), hasTurn }
  refuseIf(whyNotRewritable(config, status.gaps, subject))
  refuseMissingWorkspace(host, sessionId)

  const { model, ...settings } = await host.composerSettings(sessionId)
  const rewritten = REWRITERS[kind](source.events, seqNamed(source.events, request), model, text)
  const { history, cut } = rewritten
  // Redoing a planning step must never carry the plan out.
  const planMode = settings.planMode || (kind === 'redo' && isPlanning(history, cut.length))
  const inheritance = await planInheritance(plugin, source, skim(history, 0, cut.length))
  return { ...rewritten, source, model, planMode, inheritance }
}

/** Adds what only the user is shown, so that a send does not wait for it. */
export async function describeRewrite(plugin: Plugin, request: Request): Promise<RewritePlan> {
  const { source, cut, step, dropped, point, planMode, inheritance } = await planRewrite(plugin, request)
  const ranTools = toolsCalled(dropped).some(mayChangeFiles)
  return {
    seq: seqNamed(source.events, request),
    ...(await describeInheritance(plugin, inheritance)),
    status: statusOf(plugin),
    planMode: planMode && step !== undefined,
    ranTools,
    files: ranTools ? await plugin.files.plan(source.id, point) : { point, files: [], gaps: [] },
    lostSummary: lostSummaryOf(source.events, inheritance.history),
    redo: step && {
      steps: step.replaced,
      laterTurns: turnsFrom(source.events, cut.length + 1) - 1,
      asksAgain: step.questions.length > 0,
    },
  }
}
