// The browser half's entry. It injects no service: one that is missing would keep DSH 0.2's page from loading.
import { createComputed, createEffect, Show } from 'solid-js'
import { connect, type Context } from './dsh/index.ts'
import type { Dsh } from './dsh/port.ts'
import editorStyles from './editor/editor.css?inline'
import { MessageActions, MessageBody } from './editor/Message.tsx'
import fileStyles from './files/files.css?inline'
import { FilesBar } from './files/FilesBar.tsx'
import { MessagePicker } from './keyboard/MessagePicker.tsx'
import { RemoveDialog } from './rewrite/RemoveDialog.tsx'
import rewriteStyles from './rewrite/rewrite.css?inline'
import { Step } from './rewrite/Step.tsx'
import settingsStyles from './settings/settings.css?inline'
import { SettingsSection } from './settings/SettingsSection.tsx'
import { briefly } from './state/ask.ts'
import { createState, type State } from './state/index.ts'
import { createKeyActions, type KeyActions } from './state/keyboard.ts'
import { reportUnsaved, savedInBrowser } from './state/saved/browser.ts'
import { importFormat1 } from './state/saved/format-1.ts'
import { setLanguage, t } from './text/index.ts'
import { TurnActions } from './turn/TurnActions.tsx'
import controlStyles from './ui/controls.css?inline'
import { NoticeArea } from './ui/NoticeArea.tsx'
import popupStyles from './ui/popups.css?inline'
import { Arrows } from './versions/Arrows.tsx'
import versionStyles from './versions/versions.css?inline'
import { VersionsTab } from './versions/VersionsTab.tsx'

export const name = 'chat-edit'

export function apply(ctx: Context): void {
  connect(ctx, dsh => {
    const saved = savedInBrowser()
    const state = createState(dsh, saved, importFormat1(saved, dsh).catch(reportUnsaved))
    const { ask, notices, settings, editing, files } = state
    const keys = createKeyActions(state)

    createComputed(() => setLanguage(dsh.language()))
    dsh.addStyle(
      controlStyles + popupStyles + editorStyles + versionStyles + settingsStyles + fileStyles + rewriteStyles,
    )
    dsh.addOverlay(() => <NoticeArea notices={notices} />)
    dsh.addOverlay(() => (
      <Show keyed when={keys.picker()}>
        {request => <MessagePicker {...{ page: dsh, ask, editing, request }} onClose={keys.closePicker} />}
      </Show>
    ))
    dsh.addOverlay(() => (
      <Show keyed when={editing.editor()}>
        {open =>
          open.rewrite?.kind === 'remove' && (
            <RemoveDialog {...{ page: dsh, ask, settings, editing, open }} target={open.rewrite} />
          )
        }
      </Show>
    ))
    dsh.addSettings(
      () => t('settings'),
      () => (
        <SettingsSection {...{ page: dsh, ask, notices, settings, files }} contractProblem={dsh.contractProblem()} />
      ),
    )
    createEffect(() => {
      const missing = settings.status()?.missing ?? []
      if (missing.length > 0) dsh.giveUp(`DSH lacks ${missing.join(', ')} on the host`)
    })
    dsh.watch(startEditing(dsh, state, keys))
  })
}

/** The host half may start later than the page, or be away for a while, so this waits for as long as it takes. */
async function startEditing(dsh: Dsh, state: State, keys: KeyActions): Promise<void> {
  const { page, ask, notices, settings, conversation, navigation, sending, editing, files, loaded } = state
  const status = await settings.refresh(misses => {
    if (briefly(misses - 1) && !briefly(misses)) dsh.warn('the host half does not answer yet')
    return true
  })
  // The pencils wait for a status, which any later answer of the host's brings.
  if (!status.ok) dsh.warn(status.message)
  await loaded

  dsh.addChatSurfaces({
    MessageActions: ({ row }) => (
      <>
        <MessageActions {...{ row, page, ask, settings, editing, sending }} />
        <Arrows {...{ row, conversation, navigation, sending, notices }} />
      </>
    ),
    MessageBody: ({ row }) => <MessageBody {...{ row, page, ask, settings, editing, sending }} />,
    Step: ({ row }) => <Step {...{ row, page, ask, settings, editing, sending }} />,
    TurnActions: ({ turn }) => <TurnActions {...{ turn, editing, sending }} />,
    Versions: ({ sessionId }) => (
      <VersionsTab {...{ sessionId, page, ask, conversation, navigation, notices, files }} />
    ),
    AboveComposer: ({ sessionId }) => <FilesBar {...{ sessionId, page, ask, files }} />,
    versionsLabel: () => t('versions'),
    keyboard: { ...keys, describePicker: sessionId => (editing.allows(sessionId) ? t('picker') : undefined) },
  })
}
