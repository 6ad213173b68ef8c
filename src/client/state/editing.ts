// Which message is being edited, with which draft, and what becomes of that draft.
import { batch, createEffect, createSignal, on, untrack, type Accessor } from 'solid-js'
import type { MessageRequest } from '../../core/endpoints.ts'
import type { Failure, Result } from '../../core/failure.ts'
import { isAttachment } from '../../core/log/content.ts'
import type { ModelChoice } from '../../core/log/log.ts'
import { whyNotEditable } from '../../core/policy.ts'
import type { EditPlan } from '../../core/replies.ts'
import { stopsWork, whyEditingIsOff } from '../../core/status.ts'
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

export interface OpenEditor {
  sessionId: string
  messageId: string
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

type Opening = Pick<OpenEditor, 'sessionId' | 'messageId' | 'select' | 'returnFocus'> & {
  draft?: Draft
  error?: Failure
}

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

  function open({ sessionId, messageId, select, returnFocus, ...first }: Opening): void {
    const [draft, setDraft] = createSignal(
      first.draft ?? drafts.of(sessionId, messageId) ?? drafts.blank(sessionId, messageId),
    )
    const [error, setError] = createSignal(first.error)
    setEditor({
      sessionId,
      messageId,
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
      send: (message, shown, shownFiles) => page.watch(send({ sessionId, message, draft: draft(), shown, shownFiles })),
    })
  }

  async function bringUp(opening: Opening): Promise<void> {
    const { sessionId, messageId, error } = opening
    const isHere = (): boolean => page.shown() === sessionId
    // The Versions tab may be in front.
    if (isHere()) await page.open(sessionId)
    if (isHere() && (await page.loadMessage(sessionId, messageId)) && isHere()) open(opening)
    else if (error) notices.showFailure(error)
    else if (isHere()) notices.show('notLoaded')
  }

  async function send(edit: Edit): Promise<void> {
    const { sessionId, message, draft } = edit
    if (sending.in(sessionId)) return
    const error = await batch(() => {
      close()
      return sending.send(edit)
    })
    if (!error) return drafts.remove(draft)
    // The host remembers its answer to an id, so another try needs a new one, unless that answer is what is missing.
    const kept = isUncertain(error) ? draft : drafts.revise(draft, draft.changes)
    // The edit may have discarded a queue before it failed.
    page.watch(conversation.load(sessionId))
    await bringUp({ sessionId, messageId: message.id, draft: kept, error })
  }

  async function plan(request: MessageRequest): Promise<Result<EditPlan>> {
    const result = await ask('plan', request)
    if (result.ok) settings.setStatus(result.value.status)
    return result
  }

  const withPlan = (request: MessageRequest, use: (plan: EditPlan) => Promise<void>): void =>
    page.watch(plan(request).then(result => (result.ok ? use(result.value) : notices.showFailure(result))))

  return {
    editor,
    close,
    plan,
    open: (sessionId, messageId, select) => open({ sessionId, messageId, select }),
    hasDraft: (sessionId, messageId) => drafts.of(sessionId, messageId) !== undefined,

    allows(sessionId, message) {
      const status = settings.status()
      // DSH 0.2 can draw another session's chat beside it, and an edit there would act on the main view.
      if (sessionId !== page.shown() && sessionId !== navigation.move()?.to) return false
      if (!status?.config || whyEditingIsOff(status).length > 0) return false
      const { editable } = status.config
      return !whyNotEditable(status.config, {
        messageClass: message?.messageClass ?? (editable.followUp ? 'followUp' : 'first'),
        attachments: message?.content.filter(isAttachment) ?? [],
        subagent: page.session(sessionId)?.subagent ?? true,
        working: !editable.whileRunning && page.isRunning(sessionId),
      })
    },

    editTurn: (request, returnFocus) =>
      withPlan(request, ({ id }) => bringUp({ sessionId: request.sessionId, messageId: id, returnFocus })),

    retry: (request, model) =>
      withPlan(request, message => {
        const { sessionId } = request
        const { id, work, status, attachments, leftBehind, tokensResent, ranTools } = message
        const costs = leftBehind.length > 0 || tokensResent !== undefined
        const needsALook = (work.length > 0 && stopsWork(status)) || dropsAny(status, attachments) || costs || ranTools
        const blank = drafts.blank(sessionId, id)
        if (!needsALook || sending.in(sessionId))
          return send({ sessionId, message, draft: { ...blank, changes: { model } }, shown: [] })
        const draft = drafts.of(sessionId, id) ?? blank
        return bringUp({ sessionId, messageId: id, draft: model && drafts.revise(draft, { ...draft.changes, model }) })
      }),
  }
}
