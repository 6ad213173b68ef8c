/** Safari ends a composition before its last key arrives, and marks that key only with this code. */
const INPUT_METHOD_KEY_CODE = 229

export const isComposing = (event: KeyboardEvent): boolean =>
  event.isComposing || event.keyCode === INPUT_METHOD_KEY_CODE
