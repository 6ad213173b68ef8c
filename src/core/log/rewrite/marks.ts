// How a log shows that it was rewritten. Both marks are plain parts of a message, so they outlast forks and the plugin.

const CORRECTED = /^corrected-[^-]+-/

/** The id that a reply had before any correction. What its tool calls began still goes by that one. */
export const firstIdOf = (replyId: string): string => replyId.replace(CORRECTED, '')

/** Another id, so that a rating of the old text does not pass to the new. `unique` holds no hyphen. */
export const correctedId = (replyId: string, unique: string): string => `corrected-${unique}-${firstIdOf(replyId)}`

export const isCorrected = (replyId: string): boolean => CORRECTED.test(replyId)

/** What the chat shows of the message that lets a redone turn go on. */
export const REDO_SUMMARY = 'Redone from here'

/** Whether a message from this source opens a turn that only goes on with the one before: after a redo, or on DSH 0.2 after a failure. */
export const continuesTurn = (source: { kind: string; summary?: string }): boolean =>
  source.kind === 'retry' || source.summary === REDO_SUMMARY
