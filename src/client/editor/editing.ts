// Owns which message is being edited, and a send until its version is on screen.
import { batch, createEffect, createSignal, on, type Accessor } from 'solid-js'
import { editContent, isAttachment, textOf } from '../../core/log/content.ts'
import type { Failure, Result } from '../../core/failure.ts'
import type { Block } from '../../core/log/log.ts'
import { whyNotEditable } from '../../core/policy.ts'
import {
  stopsWork,
  whyEditingIsOff,
  type EditReply,
  type MessageRequest,
  type Preview,
  type TypedMessage,
} from '../../core/protocol.ts'
import { newId } from '../api.ts'
import type { Base } from '../base.ts'
import type { ClickedWord, ShownMessage } from '../dsh/port.ts'
import type { Unsent } from '../unsent.ts'
import type { Conversation } from '../versions/conversation.ts'
import type { Travel } from '../versions/travel.ts'
import { dropsAny, isChanged, keptOf, type Draft } from './draft.ts'
import { createDrafts, type Drafts } from './drafts.ts'
import { postEdit } from './post.ts'

export interface OpenEditor {
  sessionId: string
  messageId: string
  select?: ClickedWord
  error?: Failure
}

export interface Editing {
  drafts: Drafts
  open: Accessor<OpenEditor | undefined>
  setOpen(editor: OpenEditor | undefined): void
  isSending(sessionId: string): boolean
  /** What a message's bubble shows while its edit is on its way. */
  sendingContent(sessionId: string, message: ShownMessage): Block[] | undefined
  /** For one message, or with none, for the session's messages at large. */
  allows(sessionId: string, message?: ShownMessage): boolean
  preview(request: MessageRequest): Promise<Result<Preview>>
  send(sessionId: string, message: TypedMessage, draftKey: string): Promise<void>
  /** Opens the editor of a message that may be far above, or not loaded. */
  editTurn(request: MessageRequest): Promise<void>
  retry(request: MessageRequest): Promise<void>
}

const mayHaveArrived = (result: Result<EditReply>): boolean => !result.ok && result.code === 'unreachable'

export function createEditing(base: Base, conversation: Conversation, travel: Travel, unsent: Unsent): Editing {
  const { dsh, ask, status, notices, explain } = base
  const [open, setOpen] = createSignal<OpenEditor>()
  const drafts = createDrafts(conversation, () => open()?.messageId)
  const [sends, setSends] = createSignal<Record<string, { message: TypedMessage; draft: Draft } | undefined>>({})

  const isSending = (sessionId: string): boolean => sends()[sessionId] !== undefined

  createEffect(on(dsh.shown, () => setOpen(undefined), { defer: true }))

  async function preview(request: MessageRequest): Promise<Result<Preview>> {
    const result = await ask('preview', request)
    if (result.ok) base.setStatus(result.value.status)
    return result
  }

  async function showEditor(editor: OpenEditor): Promise<void> {
    // The Versions tab may be in front.
    if (dsh.shown() === editor.sessionId) await dsh.open(editor.sessionId)
    await dsh.loadMessage(editor.sessionId, editor.messageId)
    if (dsh.shown() === editor.sessionId) setOpen(editor)
    else if (editor.error) notices.show(explain(editor.error))
  }

  /** The answer may be lost although the version is known here already, and its draft gone. */
  function orKnownVersion(requestId: string, answer: Result<EditReply>): Result<EditReply> {
    const made = mayHaveArrived(answer) && conversation.editOf(requestId)
    return made ? { ok: true, value: { sessionId: made.session, messageId: made.message.id } } : answer
  }

  async function send(sessionId: string, message: TypedMessage, key: string): Promise<void> {
    if (isSending(sessionId)) return
    const { requestId = newId(), ...draft } = drafts.get(key) ?? {}
    const setSend = (value: { message: TypedMessage; draft: Draft } | undefined): unknown =>
      setSends(all => ({ ...all, [sessionId]: value }))
    const release = dsh.hold(sessionId)
    const answer = postEdit(base, sessionId, message, draft, requestId)
    batch(() => {
      void drafts.set(key, { ...draft, requestId })
      setOpen(undefined)
      setSend({ message, draft })
    })
    const result = orKnownVersion(requestId, await answer)
    if (!mayHaveArrived(result)) void drafts.set(key, !result.ok && isChanged(draft) ? draft : undefined)
    if (result.ok) await travel.enterBranch(sessionId, result.value.sessionId, draft.archive)
    else await showEditor({ sessionId, messageId: message.id, error: result })
    setSend(undefined)
    release()
    if (result.ok) return
    // The edit may have discarded a queue before it failed.
    const reply = await conversation.load(sessionId)
    if (reply && dsh.shown() === sessionId) await unsent.handBack(reply.handbacks)
  }

  return {
    drafts,
    send,
    open,
    setOpen,
    isSending,
    preview,

    sendingContent(sessionId, { id, content }) {
      const sent = sends()[sessionId]
      if (sent?.message.id !== id) return undefined
      return editContent(content, {
        text: sent.draft.text ?? textOf(content),
        keep: keptOf(status(), sent.message.attachments, sent.draft),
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
      if ((message.working && stopsWork(message.status)) || dropsAny(message.status, message.attachments))
        return showEditor({ sessionId, messageId: message.id })
      // Its row shows the progress, and blocks the composer.
      void dsh.loadMessage(sessionId, message.id)
      // A retry sends an empty draft, so a changed one is left aside.
      const key = drafts.keyOf(sessionId, message.id)
      await send(sessionId, message, isChanged(drafts.get(key) ?? {}) ? `retry ${key}` : key)
    },
  }
}
