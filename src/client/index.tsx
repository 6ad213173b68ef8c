// The browser half's entry. It injects no service: one that is missing would keep DSH 0.2's page from loading.
import { createEffect } from 'solid-js'
import { createApp } from './app.ts'
import { createBase } from './base.ts'
import controlStyles from './controls.css?inline'
import { connect, type Context } from './dsh/index.ts'
import editorStyles from './editor/editor.css?inline'
import { MessageActions, MessageBody, TurnActions } from './editor/Message.tsx'
import { LazyPanel } from './LazyPanel.tsx'
import { NoticeArea } from './notices.tsx'

export const name = 'chat-edit'

export function apply(ctx: Context): void {
  connect(ctx, dsh => {
    const base = createBase(dsh)
    const { t } = base
    dsh.addStyle(controlStyles + editorStyles)
    dsh.addOverlay(() => <NoticeArea notices={base.notices} t={t} />)
    dsh.addSettings(
      () => t('settings'),
      () => <LazyPanel base={base}>{({ Settings }) => <Settings base={base} />}</LazyPanel>,
    )

    const app = createApp(base)
    createEffect(() => {
      const missing = base.status()?.missing ?? []
      if (missing.length > 0) dsh.giveUp(`DSH lacks ${missing.join(', ')} on the host`)
    })
    void Promise.all([base.ask('status', {}), app.loaded]).then(([status]) => {
      if (!status.ok) return dsh.giveUp('the host half does not answer')
      base.setStatus(status.value)
      dsh.addChatSurfaces({
        MessageActions: props => <MessageActions app={app} row={props.row} />,
        MessageBody: props => <MessageBody app={app} row={props.row} />,
        TurnActions: props => <TurnActions app={app} sessionId={props.sessionId} replyId={props.replyId} />,
        Versions: props => (
          <LazyPanel base={base}>
            {({ VersionsTab }) => <VersionsTab app={app} sessionId={props.sessionId} />}
          </LazyPanel>
        ),
        versionsLabel: () => t('versions'),
      })
    })
  })
}
