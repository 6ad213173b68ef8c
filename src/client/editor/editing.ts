// Owns which message is being edited, the drafts, and a send until its version is on screen.
import { batch, createEffect, createSignal, on, type Accessor } from 'solid-js'
import { editContent, isAttachment, textOf } from '../../core/content.ts'
import { failure, reasonOf, type Failure, type Result } from '../../core/failure.ts'
import type { Block } from '../../core/log.ts'
import { keepable, whyNotEditable } from '../../core/policy.ts'
import {
  preference,
  whyEditingIsOff,
  type EditReply,
  type MessageRequest,
  type Preview,
  type TypedMessage,
} from '../../core/protocol.ts'
import { newId } from '../api.ts'
import type { Base } from '../base.ts'
import type { ClickedWord, ShownMessage } from '../dsh/port.ts'
import { createSavedMap, type SavedMap } from '../saved-map.ts'
import type { Unsent } from '../unsent.ts'
import type { Conversation } from '../versions/conversation.ts'
import type { Travel } from '../versions/travel.ts'
import { isChanged, toUpload, typeOf, type Draft } from './draft.ts'

export interface OpenEditor {
  sessionId: string
  messageId: string
  select?: ClickedWord
  error?: Failure
}

export interface Editing {
  /** By message id, so that a draft follows its message into every version that inherits it. */
  drafts: SavedMap<Draft>
  open: Accessor<OpenEditor | undefined>
  setOpen(editor: OpenEditor | undefined): void
  isSending(sessionId: string): boolean
  /** What a message's bubble shows while its edit is on its way. */
  sendingContent(sessionId: string, message: ShownMessage): Block[] | undefined
  /** For one message, or with none, for the session's messages at large. */
  allows(sessionId: string, message?: ShownMessage): boolean
  /** The indexes of the attachments that an edit sends again. */
  keptOf(message: Pick<TypedMessage, 'attachments'>, draft: Draft): number[]
  preview(request: MessageRequest): Promise<Result<Preview>>
  sendDraft(sessionId: string, message: TypedMessage): Promise<void>
  /** Opens the editor of a message that may be far above, or not loaded. */
  editTurn(request: MessageRequest): Promise<void>
  retry(request: MessageRequest): Promise<void>
}

export function createEditing(base: Base, conversation: Conversation, travel: Travel, unsent: Unsent): Editing {
  const { dsh, ask, status, notices, explain } = base
  const drafts = createSavedMap<Draft>('drafts')
  const [open, setOpen] = createSignal<OpenEditor>()
  const [sends, setSends] = createSignal<Record<string, { message: TypedMessage; draft: Draft } | undefined>>({})
  /** Of retries whose answer never came, by message id. */
  const retryIds = new Map<string, string>()

  createEffect(on(dsh.shown, () => setOpen(undefined), { defer: true }))
  // A draft whose answer was lost, with the tab or the connection, may have become a version after all.
  createEffect(() => {
    for (const { replaced, requestId } of conversation.edits()) {
      if (drafts.get(replaced.id)?.requestId === requestId) void drafts.set(replaced.id, undefined)
    }
  })

  function keptOf({ attachments }: Pick<TypedMessage, 'attachments'>, draft: Draft): number[] {
    const config = status()?.config
    return (config ? keepable(config, attachments) : []).filter(index => !draft.removed?.includes(index))
  }

  async function preview(request: MessageRequest): Promise<Result<Preview>> {
    const result = await ask('preview', request)
    if (result.ok) base.setStatus(result.value.status)
    return result
  }

  async function showEditor(editor: OpenEditor): Promise<void> {
    await dsh.loadMessage(editor.sessionId, editor.messageId)
    if (dsh.shown() === editor.sessionId) setOpen(editor)
    else if (editor.error) notices.show(explain(editor.error))
  }

  async function post(
    sessionId: string,
    message: TypedMessage,
    draft: Draft,
    requestId: string,
  ): Promise<Result<EditReply>> {
    const { text, model, archive, added: files = [] } = draft
    try {
      const added = await Promise.all(
        files.map(file => toUpload(file, typeOf(file, status()?.limits.mediaTypes ?? []))),
      )
      const { timeZone } = Intl.DateTimeFormat().resolvedOptions()
      return await ask('edit', {
        requestId,
        sessionId,
        seq: message.seq,
        text,
        keep: keptOf(message, draft),
        added,
        model,
        archive,
        timeZone,
      })
    } catch (error) {
      return failure('attachment-refused', reasonOf(error))
    }
  }

  /** The answer may be lost although the version is known here already, and its draft gone. */
  function orKnownVersion(requestId: string, answer: Result<EditReply>): Result<EditReply> {
    const made = mayHaveArrived(answer) && conversation.edits().find(edit => edit.requestId === requestId)
    return made ? { ok: true, value: { sessionId: made.session, messageId: made.message.id } } : answer
  }

  /** `onAnswer` is told the outcome before the view moves or the editor returns. */
  async function send(
    sessionId: string,
    message: TypedMessage,
    draft: Draft,
    requestId: string,
    onAnswer: (result: Result<EditReply>) => void,
  ): Promise<void> {
    const setSend = (value: { message: TypedMessage; draft: Draft } | undefined): unknown =>
      setSends(all => ({ ...all, [sessionId]: value }))
    const release = dsh.hold(sessionId)
    const answer = post(sessionId, message, draft, requestId)
    batch(() => {
      setOpen(undefined)
      setSend({ message, draft })
    })
    const result = orKnownVersion(requestId, await answer)
    onAnswer(result)
    if (result.ok) await travel.enterBranch(sessionId, result.value.sessionId, draft.archive)
    else await showEditor({ sessionId, messageId: message.id, error: result })
    setSend(undefined)
    release()
    if (result.ok) return
    // The edit may have discarded a queue before it failed.
    const reply = await conversation.load(sessionId)
    if (reply && dsh.shown() === sessionId) await unsent.handBack(reply.handbacks)
  }

  const isSending = (sessionId: string): boolean => sends()[sessionId] !== undefined
  const mayHaveArrived = (result: Result<EditReply>): boolean => !result.ok && result.code === 'unreachable'

  return {
    drafts,
    open,
    setOpen,
    isSending,
    keptOf,
    preview,

    sendingContent(sessionId, { id, content }) {
      const sent = sends()[sessionId]
      if (sent?.message.id !== id) return undefined
      return editContent(content, {
        text: sent.draft.text ?? textOf(content),
        keep: keptOf(sent.message, sent.draft),
        added: [],
      })
    },

    allows(sessionId, message) {
      const now = status()
      if (!now?.config || whyEditingIsOff(now).length > 0) return false
      const { editable } = now.config
      return !whyNotEditable(now.config, {
        messageClass: message?.messageClass ?? (editable.followUp ? 'followUp' : 'first'),
        attachments: message?.content.filter(isAttachment) ?? [],
        subagent: dsh.session(sessionId)?.subagent ?? true,
        working: !editable.whileRunning && dsh.isRunning(sessionId),
      })
    },

    async sendDraft(sessionId, message) {
      if (isSending(sessionId)) return
      const draft = drafts.get(message.id) ?? {}
      const { requestId = newId() } = draft
      void drafts.set(message.id, { ...draft, requestId })
      await send(sessionId, message, draft, requestId, result => {
        const unsentDraft = { ...draft, requestId: undefined }
        if (!mayHaveArrived(result))
          void drafts.set(message.id, !result.ok && isChanged(unsentDraft) ? unsentDraft : undefined)
      })
    },

    async editTurn(request) {
      const result = await preview(request)
      if (result.ok) await showEditor({ sessionId: request.sessionId, messageId: result.value.id })
      else notices.show(explain(result))
    },

    async retry(request) {
      const { sessionId } = request
      const result = await preview(request)
      if (!result.ok) return notices.show(explain(result))
      const message = result.value
      if (isSending(sessionId)) return
      const stops =
        message.working && preference(message.status, 'archiveOriginal') && preference(message.status, 'stopActivity')
      const drops = keptOf(message, {}).length < message.attachments.length
      if (stops || drops) return showEditor({ sessionId, messageId: message.id })
      const requestId = retryIds.get(message.id) ?? newId()
      await send(sessionId, message, {}, requestId, answer =>
        mayHaveArrived(answer) ? retryIds.set(message.id, requestId) : retryIds.delete(message.id),
      )
    },
  }
}
