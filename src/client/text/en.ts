import { FAILURE_MESSAGES } from '../../core/failure.ts'

/** `{}` stands for a value. */
export const en = {
  ...FAILURE_MESSAGES,

  edit: 'Edit message',
  hasDraft: 'Edit message: you have an unsent draft',
  editTurn: "Edit this turn's message",
  retry: 'Retry',
  previous: 'Previous version',
  next: 'Next version',
  position: 'Version {}',
  dismiss: 'Dismiss',

  editor: 'Message editor',
  editedMessage: 'Edited message',
  remove: 'Remove {}',
  image: 'image',
  file: 'file',
  add: 'Add attachment',
  model: 'Model',
  archiveOriginal: 'Archive original',
  cancel: 'Cancel',
  send: 'Send',
  sending: 'Sending…',
  willStop: 'Running work will stop.',
  stillWorks: 'Another version still works on the same files.',
  willDrop: 'Attachments will be dropped.',
  planIsOn: 'Plan mode is on.',
  ranTools: 'The replaced turns ran tools; files are not reverted.',

  keptWorking: 'Another version stays in the sidebar, because it still has work running or scheduled.',
  keptWorktree: 'Another version stays in the sidebar, because archiving it could delete its git worktree.',
  keptRefused: 'Another version stays in the sidebar, because DSH would not archive it.',
  widerPermissions: 'This version has wider permissions than the one you left.',
  followed: 'The conversation moved to this version. A draft stays with its message.',
  attachmentsStayed: 'The composer’s attachments stayed with the version you left.',
  queueReturned: 'Your queued messages are back in the composer, unsent.',
  queuedAttachments: 'Attach these from your queued messages again: {}',

  versions: 'Versions',
  settings: 'Edit & Resend',
}
