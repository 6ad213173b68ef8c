// Context for the model, in the wrapping that DSH gives its own.

export const asReminder = (lines: readonly string[]): string =>
  ['<system-reminder>', ...lines, '</system-reminder>'].join('\n')

/** The same JSON with no `<`, so that nothing in it can close the reminder. */
export const escapeTags = (json: string): string => json.replaceAll('<', '\\u003c')
