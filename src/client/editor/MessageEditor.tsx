// The editor on a message of the user's: its plan, its model, and whether to archive.
import { Show, type JSX } from 'solid-js'
import { isAttachment, textOf } from '../../core/log/content.ts'
import type { ShownMessage } from '../dsh/port.ts'
import { FileChoice } from '../files/FileChoice.tsx'
import { describeFiles, describeUnlisted } from '../files/wording.ts'
import { dropsAny, type Changes } from '../state/changes.ts'
import { createLivePlan } from '../state/edit-plan.ts'
import type { OpenEditor } from '../state/editing.ts'
import { asShown } from '../state/file-ticks.ts'
import type { State } from '../state/index.ts'
import { explain, t } from '../text/index.ts'
import { Icon, Switch } from '../ui/controls.tsx'
import { Editor } from './Editor.tsx'
import { ModelSelect } from './ModelSelect.tsx'
import { planLine } from './plan-line.ts'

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
  const { plan, problem, usuallyArchives, stops, files, usuallyRestores, restores } = createLivePlan(
    props,
    { sessionId, seq },
    changes,
  )
  const bubbleText = textOf(content)
  const text = (): string | undefined => (differsFromTyped ? plan()?.text : bubbleText)

  function aboutFiles(): string {
    const [now, changed] = [plan(), files()]
    if (changed) return describeFiles(changed, restores(), changes().ticks)
    return now?.ranTools ? describeUnlisted(now.files) : ''
  }

  function send(): void {
    const now = plan()?.files
    // If the plan has not come yet, nothing was shown, and the host turns down a send that would restore a file.
    const wanted = restores() && !now?.problem && settings.status()?.config?.files.record !== 'off'
    open.send({ id, seq, attachments }, stops(), wanted ? (now ? asShown(now, changes().ticks) : []) : undefined)
  }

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
        files: aboutFiles(),
      })}
      choices={
        <Show when={files()}>
          {changed => (
            <FileChoice
              ask={props.ask}
              sessionId={sessionId}
              plan={changed()}
              restores={restores()}
              ticks={changes().ticks}
              onSwitch={on => open.change({ restoreFiles: on === usuallyRestores() ? undefined : on })}
              onTick={ticks => open.change({ ticks })}
            />
          )}
        </Show>
      }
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
      onSubmit={send}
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
