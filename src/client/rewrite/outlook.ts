// What an open rewrite would do, and sending it.
import type { Accessor } from 'solid-js'
import type { RewritePlan } from '../../core/replies.ts'
import { aboutFiles, formatTokens, planLine } from '../editor/plan-line.ts'
import type { OpenEditor, RewriteTarget } from '../state/editing.ts'
import type { State } from '../state/index.ts'
import { createLivePlan, type LivePlan } from '../state/live-plan.ts'
import { explain, formatNumber, t } from '../text/index.ts'

export interface RewriteProps extends Pick<State, 'page' | 'ask' | 'settings' | 'editing'> {
  open: OpenEditor
  target: RewriteTarget
}

export interface Outlook {
  live: LivePlan<RewritePlan>
  line: Accessor<string>
  error: Accessor<string | undefined>
  send(): void
}

function aboutHistory(kind: RewriteTarget['kind'], { redo, lostSummary }: Partial<RewritePlan> = {}): string[] {
  const sentences = [
    kind !== 'redo' && t('laterTurnsStay'),
    redo && t(redo.steps > 1 ? 'replacesSteps' : 'replacesStep', formatNumber(redo.steps)),
    redo?.laterTurns && t('dropsLaterTurns', formatNumber(redo.laterTurns)),
    redo?.asksAgain && t('asksAgain'),
    lostSummary && t('losesSummary', `${formatTokens(lostSummary.tokensNow)} → ${formatTokens(lostSummary.tokens)}`),
  ]
  return sentences.flatMap(sentence => sentence || [])
}

export function createOutlook(props: RewriteProps): Outlook {
  const { open, target, editing } = props
  const { sessionId } = open
  const { kind, seq } = target
  const live = createLivePlan(props, open, () => editing.planRewrite({ kind, sessionId, seq }))
  const choices = () => ({ stops: live.stops().length > 0, drops: false, files: aboutFiles(live, open, kind) })

  return {
    live,
    line: () => [...aboutHistory(kind, live.plan()), planLine(live.plan(), choices())].join(' ').trim(),
    error: () => explain(open.error() ?? live.problem()),
    send: () => open.send({ id: open.messageId, seq, attachments: [] }, live.stops(), live.shownFiles()),
  }
}
