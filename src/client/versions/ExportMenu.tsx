import { createSignal, For, Show, type JSX } from 'solid-js'
import type { ExportKind } from '../../core/endpoints.ts'
import type { ExportedFile } from '../../core/replies.ts'
import type { VersionList } from '../state/version-list.ts'
import { t } from '../text/index.ts'
import { Menu, MenuItem } from '../ui/Menu.tsx'

const KINDS: ExportKind[] = ['markdown', 'all-markdown', 'all-json']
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
        <For each={KINDS}>{as => <MenuItem label={t(`export-${as}`)} onSelect={() => void save(as)} />}</For>
      </Menu>
    </>
  )
}
