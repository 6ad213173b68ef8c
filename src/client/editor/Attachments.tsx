import { For, onCleanup, Show, type JSX } from 'solid-js'
import type { Attachment } from '../../core/log/log.ts'
import type { App } from '../app.ts'
import { IconButton } from '../controls.tsx'
import { createLatest } from '../latest.ts'
import { typeOf } from './draft.ts'

interface AttachmentsProps {
  app: App
  sessionId: string
  kept: Attachment[]
  added: File[]
  onRemoveKept(attachment: Attachment): void
  onRemoveAdded(file: File): void
  /** The button that had the focus is gone. */
  onRemoved(): void
}

export function Attachments(props: AttachmentsProps): JSX.Element {
  const { t, dsh, status } = props.app

  const Item = (item: { name: string; url?: string; onRemove(): void }): JSX.Element => (
    <li>
      <Show when={item.url} fallback={<bdi>{item.name}</bdi>}>
        <img src={item.url} alt={item.name} />
      </Show>
      <IconButton
        icon="close"
        class="ce-remove"
        label={t('remove', item.name)}
        plain
        onClick={() => {
          item.onRemove()
          props.onRemoved()
        }}
      />
    </li>
  )

  function keptItem(block: Attachment): JSX.Element {
    // An image that does not load is shown by its name, and can still be removed.
    const url = createLatest(
      () => props.sessionId,
      async sessionId => (block.type === 'image' ? dsh.imageUrl(sessionId, block).catch(() => undefined) : undefined),
    )
    return <Item name={block.attachment.name || t(block.type)} url={url()} onRemove={() => props.onRemoveKept(block)} />
  }

  function addedItem(file: File): JSX.Element {
    const type = typeOf(file, status()?.limits.mediaTypes ?? [])
    const url = type === 'image' ? URL.createObjectURL(file) : undefined
    onCleanup(() => url && URL.revokeObjectURL(url))
    return <Item name={file.name || t(type)} url={url} onRemove={() => props.onRemoveAdded(file)} />
  }

  return (
    <Show when={props.kept.length + props.added.length > 0}>
      <ul class="ce-attachments">
        <For each={props.kept}>{keptItem}</For>
        <For each={props.added}>{addedItem}</For>
      </ul>
    </Show>
  )
}
