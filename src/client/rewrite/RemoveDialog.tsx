// Asks before a removal that does more than take a turn out of the transcript.
import { Dialog } from '@kobalte/core/dialog'
import type { JSX } from 'solid-js'
import { PlannedFiles } from '../editor/PlannedFiles.tsx'
import { t } from '../text/index.ts'
import { Alert, ownPortal } from '../ui/controls.tsx'
import { createOutlook, type RewriteProps } from './outlook.ts'

export function RemoveDialog(props: RewriteProps): JSX.Element {
  const { open, ask } = props
  const { live, line, error, send } = createOutlook(props)
  return (
    <Dialog open onOpenChange={open.cancel} preventScroll={false}>
      <Dialog.Portal ref={ownPortal}>
        <Dialog.Overlay class="ce-mask" />
        <Dialog.Content class="ce-dialog ce-remove-turn" onCloseAutoFocus={() => open.returnFocus?.()}>
          <Dialog.Title>{t('removeTurn')}</Dialog.Title>
          <Dialog.Description aria-live="polite">{line()}</Dialog.Description>
          <PlannedFiles {...{ ask, open, live }} />
          <Alert text={error()} />
          <div class="ce-trailing">
            <button type="button" class="ce-button" onClick={open.cancel}>
              {t('cancel')}
            </button>
            <button type="button" class="ce-button ce-primary" disabled={!live.plan()} onClick={send}>
              {t('removeNow')}
            </button>
          </div>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog>
  )
}
