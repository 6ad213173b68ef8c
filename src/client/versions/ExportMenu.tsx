import { createSignal, For, Show, type JSX } from 'solid-js'
import type { ExportedFile } from '../../core/replies.ts'
import { EXPORT_KINDS, type ExportKind } from '../../core/versions/export.ts'
import type { VersionList } from '../state/version-list.ts'
import { t } from '../text/index.ts'
import { Menu, MenuItem } from '../ui/Menu.tsx'

/** A browser may read the file only after it has asked where to save it. */
const DOWNLOAD_MS = 60_000

function download({ name, content }: ExportedFile): void {
  const link = document.createElement('a')
  link.href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }))
  link.download = name
  link.click()
  setTimeout(URL.revokeObjectURL, DOWNLOAD_MS, link.href)
}

export function ExportMenu(props: { list: VersionList }): JSX.Element {
  const [underWay, setUnderWay] = createSignal(0)

  async function save(as: ExportKind): Promise<void> {
    setUnderWay(count => count + 1)
    const file = await props.list.export(as)
    setUnderWay(count => count - 1)
    if (file) download(file)
  }

  return (
    <>
      <Show when={underWay() > 0}>
        <span class="ce-quiet" role="status">
          {t('exporting')}
        </span>
      </Show>
      <Menu label={t('export')}>
        <For each={EXPORT_KINDS}>{as => <MenuItem label={t(`export-${as}`)} onSelect={() => void save(as)} />}</For>
      </Menu>
    </>
  )
}
