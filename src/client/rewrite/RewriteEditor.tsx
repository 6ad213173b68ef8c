// The editor on a reply's text, or on the guidance for a redo.
import type { JSX } from 'solid-js'
import { Editor, type EditorTarget } from '../editor/Editor.tsx'
import { PlannedFiles } from '../editor/PlannedFiles.tsx'
import { t } from '../text/index.ts'
import { createOutlook, type RewriteProps } from './outlook.ts'

export function RewriteEditor(props: RewriteProps & { reply: string | undefined }): JSX.Element {
  const { open, editing, ask, reply } = props
  const { sessionId } = open
  const { live, line, error, send } = createOutlook(props)
  const corrects = props.target.kind === 'correct'
  const target = (): EditorTarget =>
    corrects
      ? { sessionId, labels: { form: t('replyEditor'), text: t('correctedReply') }, text: reply }
      : {
          sessionId,
          labels: { form: t('redo'), text: t('guidance'), optional: t('guidanceHint') },
          text: '',
          takesMentions: true,
        }

  function cancel(): void {
    open.cancel()
    open.returnFocus?.()
  }

  return (
    <Editor
      page={props.page}
      status={props.settings.status()}
      target={target()}
      value={open.draft().changes}
      consequences={line()}
      choices={<PlannedFiles {...{ ask, open, live }} />}
      error={error()}
      submit={<button class="ce-button ce-primary">{t(corrects ? 'save' : 'redoNow')}</button>}
      onChange={open.change}
      // A reply that was left as it is must not be marked as corrected.
      onSubmit={() => (corrects && open.draft().changes.text === undefined ? cancel() : send())}
      onCancel={cancel}
      onClose={refocus => {
        editing.close()
        if (refocus) open.returnFocus?.()
      }}
    />
  )
}
