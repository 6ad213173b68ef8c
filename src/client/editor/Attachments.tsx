import { createResource, For, onCleanup, Show, type JSX } from 'solid-js'
import type { Attachment } from '../../core/log/log.ts'
import type { Status } from '../../core/status.ts'
import type { Page } from '../dsh/port.ts'
import { typeOf } from '../state/changes.ts'
import { t } from '../text/index.ts'
import { IconButton } from '../ui/controls.tsx'

interface AttachmentsProps {
  page: Page
  status: Status | undefined
  sessionId: string
  kept: Attachment[]
  added: File[]
  onRemoveKept(attachment: Attachment): void
  onRemoveAdded(file: File): void
}

export function Attachments(props: AttachmentsProps): JSX.Element {
  const Item = (item: { name: string; url?: string; onRemove(): void }): JSX.Element => (
    <li>
      <Show when={item.url} fallback={<bdi>{item.name}</bdi>}>
        <img src={item.url} alt={item.name} />
      </Show>
      <IconButton icon="close" class="ce-remove" label={t('remove', item.name)} plain onClick={item.onRemove} />
    </li>
  )

  function keptItem(block: Attachment): JSX.Element {
    // An image that does not load is shown by its name, and can still be removed.
    const [url] = createResource(block.type === 'image', () => props.page.imageUrl(props.sessionId, block))
    return <Item name={block.attachment.name || t(block.type)} url={url()} onRemove={() => props.onRemoveKept(block)} />
  }

  function addedItem(file: File): JSX.Element {
    const type = typeOf(file, props.status)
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
