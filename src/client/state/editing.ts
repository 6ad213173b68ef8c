// Which message is being edited, with which draft, and what becomes of that draft.
import { batch, createEffect, createSignal, on, untrack, type Accessor } from 'solid-js'
import type { Config } from '../../core/config.ts'
import type { MessageRequest, RequestOf } from '../../core/endpoints.ts'
import type { Failure, Result } from '../../core/failure.ts'
import { isAttachment } from '../../core/log/content.ts'
import type { ModelChoice } from '../../core/log/log.ts'
import { whyNotEditable, whyNotRewritable } from '../../core/policy.ts'
import type { EditPlan, Effects, RewritePlan } from '../../core/replies.ts'
import { stopsWork, whyEditingIsOff } from '../../core/status.ts'
import type { RewriteKind } from '../../core/versions/version.ts'
import type { ClickedWord, Page, ShownMessage } from '../dsh/port.ts'
import type { Ask } from './ask.ts'
import { dropsAny, hasAny, type Changes } from './changes.ts'
import type { Conversation } from './conversation.ts'
import type { Drafts } from './drafts.ts'
import type { Edit } from './edit-request.ts'
import type { Navigation } from './navigation.ts'
import type { Notices } from './notices.ts'
import type { Draft } from './saved/format.ts'
import { isUncertain, type Sending } from './sending.ts'
import type { Settings } from './settings.ts'

/** The reply, the turn or the step that a rewrite is about. */
export interface RewriteTarget {
  kind: RewriteKind
  id: string
  seq: number
}

/** Stands in for a message's id, so that a rewrite has a draft like any edit. */
export const draftKeyOf = ({ kind, id }: Omit<RewriteTarget, 'seq'>): string => `${kind} ${id}`

export interface OpenEditor {
  sessionId: string
  messageId: string
  rewrite?: RewriteTarget
  select?: ClickedWord
  /** Gives the focus back to where it was opened from, if that is not its own row. */
  returnFocus?(): void
  /** The editor's own copy, which no other tab changes. */
  draft: Accessor<Draft>
  /** Why the last send failed, until the next change. */
  error: Accessor<Failure | undefined>
  change(part: Changes): void
  /** Closes it, and drops the draft. */
  cancel(): void
  send(message: Edit['message'], shown: string[], shownFiles?: Edit['shownFiles']): void
}

export interface Editing {
  editor: Accessor<OpenEditor | undefined>
  open(sessionId: string, messageId: string, select?: ClickedWord): void
  /** Keeps the draft. */
  close(): void
  hasDraft(sessionId: string, messageId: string): boolean
  /** For one message, or with none, for the session's messages at large. */
  allows(sessionId: string, message?: ShownMessage): boolean
  plan(request: MessageRequest): Promise<Result<EditPlan>>
  /** Opens the editor of a message that may be far above, or not loaded. */
  editTurn(request: MessageRequest, returnFocus?: () => void): void
  /** By default with the composer's model. */
  retry(request: MessageRequest, model?: ModelChoice): void

  allowsRewrite(sessionId: string, kind: RewriteKind): boolean
  planRewrite(request: RequestOf<'planRewrite'>): Promise<Result<RewritePlan>>
  openRewrite(sessionId: string, target: RewriteTarget, returnFocus: () => void): void
  /** Asks first, so that nobody types a correction that would be refused. */
  correctReply(sessionId: string, replyId: string, returnFocus: () => void): void
  /** At once, unless that would do more than shorten the transcript. `id` tells the turn from others on screen. */
  removeTurn(request: MessageRequest, id: string, returnFocus: () => void): void
}

interface Needs {
  page: Page
  ask: Ask
  settings: Settings
  conversation: Conversation
  navigation: Navigation
  drafts: Drafts
  sending: Sending
  notices: Notices
}

type Opening = Pick<OpenEditor, 'sessionId' | 'messageId' | 'rewrite' | 'select' | 'returnFocus'> & {
  draft?: Draft
  error?: Failure
}

/** Whether a new version would stop work, or leave something behind. */
const disturbs = ({ work, status, leftBehind }: Effects): boolean =>
  (work.length > 0 && stopsWork(status)) || leftBehind.length > 0

export function createEditing(needs: Needs): Editing {
  const { page, ask, settings, conversation, navigation, drafts, sending, notices } = needs
  const [editor, setEditor] = createSignal<OpenEditor>()
  const close = (): void => void setEditor(undefined)

  createEffect(on(page.shown, close, { defer: true }))

  // Another tab may go on from the open draft, or cancel it. What an open editor shows is still never lost.
  createEffect(() => {
    const draft = editor()?.draft()
    if (!draft || !hasAny(draft.changes) || conversation.madeBy(draft.id)) return
    if (!drafts.all().some(({ id }) => id === draft.id)) drafts.save(draft)
  })

  // A draft whose answer was lost, with the page or the connection, may have become a version after all.
  createEffect(() => {
    for (const draft of drafts.all()) {
      const made = conversation.madeBy(draft.id)
      if (!made || draft.id === editor()?.draft().id || sending.in(made.source)) continue
      drafts.remove(draft)
      const { head, leaving } = untrack(conversation.known) ?? {}
      const isOnItsWay = drafts.isOwn(draft) && head === made.session && leaving?.includes(made.source)
      if (isOnItsWay) navigation.follow(made.source, made.session)
    }
  })

  function open({ sessionId, messageId, rewrite, select, returnFocus, ...first }: Opening): void {
    const [draft, setDraft] = createSignal(
      first.draft ?? drafts.of(sessionId, messageId) ?? drafts.blank(sessionId, messageId),
    )
    const [error, setError] = createSignal(first.error)
    setEditor({
      sessionId,
      messageId,
      rewrite,
      select,
      returnFocus,
      draft,
      error,
      change: part =>
        batch(() => {
          setDraft(drafts.revise(draft(), { ...draft().changes, ...part }))
          setError(undefined)
        }),
      cancel() {
        close()
        drafts.remove(draft())
      },
      send: (message, shown, shownFiles) =>
        page.watch(send({ sessionId, message, draft: draft(), shown, shownFiles }, rewrite)),
    })
  }

  async function bringUp(opening: Opening): Promise<void> {
    const { sessionId, messageId, error } = opening
    const isHere = (): boolean => page.shown() === sessionId
    // The Versions tab may be in front.
    if (isHere()) await page.open(sessionId)
    if (isHere() && (opening.rewrite || (await page.loadMessage(sessionId, messageId))) && isHere()) open(opening)
    else if (error) notices.showFailure(error)
    else if (isHere()) notices.show('notLoaded')
  }

  function offerWayBack(source: string): void {
    const made = navigation.move()?.to
    // By the time of the click, the tab may be on another version, or in another conversation.
    const from = (): string | undefined => (conversation.holds(source) ? page.shown() : undefined)
    if (made) notices.offerUndo('turnRemoved', () => navigation.goTo(from() ?? made, source))
  }

  async function send(edit: Edit, rewrite?: RewriteTarget): Promise<void> {
    const { sessionId, message, draft } = edit
    if (sending.in(sessionId)) return
    const error = await batch(() => {
      close()
      return sending.send({ ...edit, rewrite: rewrite?.kind })
    })
    if (!error && rewrite?.kind === 'remove') offerWayBack(sessionId)
    if (!error) return drafts.remove(draft)
    // The host remembers its answer to an id, so another try needs a new one, unless that answer is what is missing.
    const kept = isUncertain(error) ? draft : drafts.revise(draft, draft.changes)
    // The edit may have discarded a queue before it failed.
    page.watch(conversation.load(sessionId))
    await bringUp({ sessionId, messageId: message.id, rewrite, draft: kept, error })
  }

  function noteStatus<Plan extends Effects>(result: Result<Plan>): Result<Plan> {
    if (result.ok) settings.setStatus(result.value.status)
    return result
  }
  const plan: Editing['plan'] = request => ask('plan', request).then(noteStatus)
  const planRewrite: Editing['planRewrite'] = request => ask('planRewrite', request).then(noteStatus)

  const withPlan = <Plan>(asked: Promise<Result<Plan>>, use: (plan: Plan) => unknown): void =>
    page.watch(asked.then(result => (result.ok ? use(result.value) : notices.showFailure(result))))

  const openRewrite: Editing['openRewrite'] = (sessionId, rewrite, returnFocus) =>
    void (page.shown() === sessionId && open({ sessionId, messageId: draftKeyOf(rewrite), rewrite, returnFocus }))

  /** The config, while a session can be edited at all. */
  function configFor(sessionId: string): Config | undefined {
    const status = settings.status()
    // DSH 0.2 can draw another session's chat beside it, and an edit there would act on the main view.
    if (sessionId !== page.shown() && sessionId !== navigation.move()?.to) return undefined
    return status && whyEditingIsOff(status).length === 0 ? status.config : undefined
  }
  const aboutSession = (sessionId: string, { editable }: Config) => ({
    subagent: page.session(sessionId)?.subagent ?? true,
    working: !editable.whileRunning && page.isRunning(sessionId),
  })

  return {
    editor,
    close,
    plan,
    open: (sessionId, messageId, select) => open({ sessionId, messageId, select }),
    hasDraft: (sessionId, messageId) => drafts.of(sessionId, messageId) !== undefined,

    allows(sessionId, message) {
      const now = configFor(sessionId)
      if (!now) return false
      return !whyNotEditable(now, {
        messageClass: message?.messageClass ?? (now.editable.followUp ? 'followUp' : 'first'),
        attachments: message?.content.filter(isAttachment) ?? [],
        ...aboutSession(sessionId, now),
      })
    },

    // A running turn is not held against it here, so that the host can say why.
    allowsRewrite(sessionId, kind) {
      const [now, gaps = []] = [configFor(sessionId), settings.status()?.gaps]
      return (
        now !== undefined && !whyNotRewritable(now, gaps, { kind, hasTurn: false, ...aboutSession(sessionId, now) })
      )
    },

    planRewrite,
    openRewrite,

    correctReply: (sessionId, id, returnFocus) =>
      withPlan(planRewrite({ kind: 'correct', sessionId, replyId: id }), ({ seq }) =>
        openRewrite(sessionId, { kind: 'correct', id, seq }, returnFocus),
      ),

    removeTurn: (request, id, returnFocus) =>
      withPlan(planRewrite({ ...request, kind: 'remove' }), planned => {
        const { sessionId } = request
        const { seq, files, lostSummary } = planned
        const target = { kind: 'remove', id, seq } as const
        if (disturbs(planned) || lostSummary || files.files.length + files.gaps.length > 0)
          return openRewrite(sessionId, target, returnFocus)
        const message = { id: draftKeyOf(target), seq, attachments: [] }
        return send({ sessionId, message, draft: drafts.blank(sessionId, message.id), shown: [] }, target)
      }),

    editTurn: (request, returnFocus) =>
      withPlan(plan(request), ({ id }) => bringUp({ sessionId: request.sessionId, messageId: id, returnFocus })),

    retry: (request, model) =>
      withPlan(plan(request), message => {
        const { sessionId } = request
        const { id, status, attachments, tokensResent, ranTools } = message
        const needsALook = disturbs(message) || dropsAny(status, attachments) || tokensResent !== undefined || ranTools
        const blank = drafts.blank(sessionId, id)
        if (!needsALook || sending.in(sessionId))
          return send({ sessionId, message, draft: { ...blank, changes: { model } }, shown: [] })
        const draft = drafts.of(sessionId, id) ?? blank
        return bringUp({ sessionId, messageId: id, draft: model && drafts.revise(draft, { ...draft.changes, model }) })
      }),
  }
}
