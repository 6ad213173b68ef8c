// Every way in which a request is expected to fail. `{}` stands for the failure's detail.

export const FAILURE_MESSAGES = {
  'bad-request': 'The request is not valid: {}',
  'editing-off': 'Editing is off: {}',
  'session-not-found': 'This conversation no longer exists.',
  'session-unreadable': 'DSH cannot read this version: {}',
  'workspace-missing': 'This conversation’s folder no longer exists: {}',
  'message-not-found': 'There is no message of yours here.',
  'version-not-found': 'This conversation has no such version.',
  'reply-not-found': 'There is no reply with text here.',
  'turn-not-found': 'There is no turn here.',
  'step-not-found': 'There is no step here.',
  'no-prompt': 'A version needs at least one message of yours, and this one would have none.',
  'goal-round': 'A round of a goal cannot be removed, because DSH counts them.',
  'unknown-event': 'The history after this point holds a record ({}) that a rewrite could break.',
  'turn-running': 'The agent is still working. Wait for it, or stop it, so that its turn can be kept whole.',
  'cannot-rewrite': 'This DSH cannot be given a rewritten history.',
  subagent: 'Messages in a sub-agent session cannot be edited.',
  'not-editable': 'The config key {} forbids this edit.',
  empty: 'Type something, or add an attachment.',
  'text-too-long': 'The text is longer than {}.',
  'adding-off': 'The config does not allow adding this attachment.',
  'unsupported-type': 'DSH takes only these types: {}.',
  'image-too-large': 'An image can be at most {}.',
  'images-too-large': 'The images together can be at most {}.',
  'too-many-images': 'A message can have at most {} images.',
  'attachment-refused': 'DSH refused an attachment: {}',
  'bad-mention': 'DSH cannot use a session that the message mentions: {}',
  'model-unavailable': 'The model is not available: {}',
  'no-images': '{} does not take images. Remove them, or choose another model.',
  'no-history-images': '{} does not take the images earlier in this conversation. Choose another model.',
  'plan-changed':
    'Nothing was sent, because running work or files have changed. Check what it will do, and send again.',
  'files-changed': 'Nothing was restored, because the files have changed. Review them, and try again.',
  'files-busy': 'Files cannot be restored while an agent is working in their folder.',
  'files-merging': 'Files cannot be restored while git is in a merge or a rebase.',
  'files-off': 'Files are not being recorded, so they cannot be restored.',
  'restore-failed': 'The files could not be restored, and are as they were: {}',
  'restore-stranded': 'The restore failed, and these files stay changed until it is undone: {}',
  'file-not-recorded': 'There is no record of a change to this file.',
  'nothing-to-undo': 'This conversation has no restore to undo.',
  unverified: 'Nothing was sent, because {}.',
  'stop-timeout': 'The running work did not stop in time, so nothing was sent.',
  'not-archived': 'It stays in the sidebar: {}.',
  storage: 'Could not save to DSH’s storage: {}',
  failed: 'That did not work: {}',

  // Only the browser meets these.
  unreachable: 'No answer from DSH. It is safe to try again.',
  'stopped-waiting': 'DSH has not answered, and may still make this edit. It is safe to send it again.',
  'request-too-large': 'The request is too large for DSH, or for a proxy in front of it (HTTP 413).',
  'http-error': 'DSH, or a proxy in front of it, refused the request (HTTP {}).',
  'attachment-unreadable': '{} cannot be read. Remove it, and add it again.',
}

export type FailureCode = keyof typeof FAILURE_MESSAGES

export interface Failure {
  ok: false
  code: FailureCode
  /** In English, with the detail filled in. */
  message: string
  detail: string
}

export type Result<Value> = { ok: true; value: Value } | Failure

export const fill = (template: string, detail: string): string => template.replace('{}', () => detail)

export const reasonOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))

export const failure = (code: FailureCode, detail: string = ''): Failure => ({
  ok: false,
  code,
  message: fill(FAILURE_MESSAGES[code], detail),
  detail,
})
