// The editor on a message of the user's: its plan, its model, and whether to archive.
import type { JSX } from 'solid-js'
import { isAttachment, textOf } from '../../core/log/content.ts'
import type { ShownMessage } from '../dsh/port.ts'
import { dropsAny, type Changes } from '../state/changes.ts'
import type { OpenEditor } from '../state/editing.ts'
import type { State } from '../state/index.ts'
import { createLivePlan } from '../state/live-plan.ts'
import { explain, t } from '../text/index.ts'
import { Icon, Switch } from '../ui/controls.tsx'
import { Editor } from './Editor.tsx'
import { ModelSelect } from './ModelSelect.tsx'
import { aboutFiles, planLine } from './plan-line.ts'
import { PlannedFiles } from './PlannedFiles.tsx'

interface MessageEditorProps extends Pick<State, 'page' | 'ask' | 'settings' | 'editing'> {
  open: OpenEditor
  message: ShownMessage
  /** The editor has closed, and the focus has nowhere to be. */
  onFocusLost(): void
}

export function MessageEditor(props: MessageEditorProps): JSX.Element {
  const { open, editing, settings, onFocusLost } = props
  const { sessionId } = open
  const { id, seq, content, differsFromTyped } = props.message
  const attachments = content.filter(isAttachment)
  const changes = (): Changes => open.draft().changes
  const live = createLivePlan(props, open, () => editing.plan({ sessionId, seq }))
  const { plan, problem, usuallyArchives, stops } = live
  const bubbleText = textOf(content)
  const text = (): string | undefined => (differsFromTyped ? plan()?.text : bubbleText)

  return (
    <Editor
      page={props.page}
      status={settings.status()}
      target={{
        labels: { form: t('editor'), text: t('editedMessage') },
        sessionId,
        text: text(),
        attachments,
        takesMentions: true,
      }}
      value={changes()}
      select={open.select}
      consequences={planLine(plan(), {
        stops: stops().length > 0,
        drops: dropsAny(settings.status(), attachments),
        files: aboutFiles(live, open),
      })}
      choices={<PlannedFiles ask={props.ask} {...{ open, live }} />}
      error={explain(open.error() ?? problem())}
      leading={
        <Switch
          label={t('archiveOriginal')}
          on={changes().archive ?? usuallyArchives()}
          onChange={on => open.change({ archive: on === usuallyArchives() ? undefined : on })}
        />
      }
      trailing={
        <ModelSelect
          label={t('model')}
          models={plan()?.models ?? []}
          usual={plan()?.model}
          chosen={changes().model}
          onChange={model => open.change({ model })}
        />
      }
      submit={
        <button class="ce-send" aria-label={t('send')} disabled={text() === undefined}>
          <Icon name="send" />
        </button>
      }
      onChange={open.change}
      onSubmit={() => open.send({ id, seq, attachments }, stops(), live.shownFiles())}
      onCancel={() => {
        open.cancel()
        onFocusLost()
      }}
      onClose={refocus => {
        editing.close()
        if (refocus) onFocusLost()
      }}
    />
  )
}
