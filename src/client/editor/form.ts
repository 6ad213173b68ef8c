// The state of one open editor: the message, the draft on top of it, and what sending would do.
import { createComputed, createMemo, createSignal, on, type Accessor } from 'solid-js'
import { isAttachment, textOf } from '../../core/log/content.ts'
import type { Failure } from '../../core/failure.ts'
import type { Attachment } from '../../core/log/log.ts'
import { canAdd, whyNotAttachable, whyNotSendable } from '../../core/policy.ts'
import { preference, stopsWork, type Preview, type TypedMessage } from '../../core/protocol.ts'
import type { App } from '../app.ts'
import type { MessageRow } from '../dsh/port.ts'
import type { TextKey } from '../text/index.ts'
import { dropsAny, isChanged, keptOf, typeOf, type Draft } from './draft.ts'

export interface Form {
  /** The host's answer. The editor opens without waiting for it. */
  preview: Accessor<Preview | undefined>
  /** False until the typed text of a message whose bubble differs from it has come. */
  ready: Accessor<boolean>
  draft: Accessor<Draft>
  text: Accessor<string>
  kept: Accessor<Attachment[]>
  archive: Accessor<boolean>
  /** For the file picker. Undefined if nothing can be added. */
  accept: Accessor<string | undefined>
  consequences: Accessor<TextKey[]>
  error: Accessor<Failure | undefined>
  change(part: Draft): void
  setText(text: string): void
  setArchive(on: boolean): void
  removeKept(attachment: Attachment): void
  addFiles(files: File[]): void
  send(): void
  discard(): void
}

export function createForm({ dsh, editing, status }: App, row: MessageRow, firstError: Failure | undefined): Form {
  const { id, seq, content, rewritten } = row.message()
  const attachments = content.filter(isAttachment)
  const [preview, setPreview] = createSignal<Preview>()
  const [error, setError] = createSignal(firstError)
  const key = editing.drafts.keyOf(row.sessionId, id)
  const [obstacle, setObstacle] = createSignal<Failure>()
  async function refresh(): Promise<void> {
    const result = await editing.preview({ sessionId: row.sessionId, seq })
    if (result.ok) setPreview(result.value)
    setObstacle(result.ok ? undefined : result)
  }
  // What sending would do changes with the config, and when a turn starts or ends.
  createComputed(on([status, createMemo(() => dsh.isRunning(row.sessionId))], () => void refresh()))

  const message = createMemo((): TypedMessage => ({
    id,
    seq,
    attachments,
    text: (rewritten && preview()?.text) || textOf(content),
  }))
  // A textarea turns every line break into \n. That alone is no change.
  const textAsShown = createMemo(() => message().text.replace(/\r\n?/g, '\n'))
  const draft = (): Draft => editing.drafts.get(key) ?? {}
  const text = (): string => draft().text ?? textAsShown()
  const kept = createMemo(() => keptOf(status(), attachments, draft()).flatMap(index => attachments[index] ?? []))
  const usuallyArchives = (now = status()): boolean => now !== undefined && preference(now, 'archiveOriginal')
  const archive = (): boolean => draft().archive ?? usuallyArchives()
  const ready = createMemo(() => !rewritten || preview() !== undefined)

  function change(part: Draft): void {
    const next = { ...draft(), ...part, requestId: undefined }
    void editing.drafts.set(key, isChanged(next) ? next : undefined)
    setError(undefined)
  }

  return {
    preview,
    ready,
    draft,
    text,
    kept,
    archive,
    error: () => error() ?? obstacle(),
    change,
    setText: value => change({ text: value === textAsShown() ? undefined : value }),
    setArchive: value => change({ archive: value === usuallyArchives() ? undefined : value }),
    removeKept: attachment => change({ removed: [...(draft().removed ?? []), attachments.indexOf(attachment)] }),
    discard: () => void editing.drafts.set(key, undefined),

    accept() {
      const { config, limits } = status() ?? {}
      if (!config || !limits) return undefined
      return canAdd(config, limits, 'file')
        ? ''
        : canAdd(config, limits, 'image')
          ? limits.mediaTypes.join()
          : undefined
    },

    consequences() {
      const now = preview()
      const applies: [TextKey, boolean | undefined][] = [
        [now && stopsWork(now.status, archive()) ? 'willStop' : 'stillWorks', now?.working],
        ['willDrop', dropsAny(status(), attachments)],
        ['planIsOn', now?.plan],
        ['ranTools', now?.ranTools],
      ]
      return applies.filter(([, holds]) => holds).map(([line]) => line)
    },

    addFiles(files) {
      const { config, limits } = status() ?? {}
      if (!config || !limits || files.length === 0) return
      const added = [...(draft().added ?? []), ...files]
      const sized = added.map(file => ({
        type: typeOf(file, limits.mediaTypes),
        bytes: file.size,
        mediaType: file.type,
      }))
      const refusal = whyNotAttachable(config, limits, kept(), sized)
      if (refusal) setError(refusal)
      else change({ added })
    },

    send() {
      const refusal = whyNotSendable(text(), kept().length + (draft().added?.length ?? 0))
      if (refusal) setError(refusal)
      else if (ready()) void editing.send(row.sessionId, message(), key)
    },
  }
}
