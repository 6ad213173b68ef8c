// How a command ends.
export const EXIT = { fine: 0, problemsFound: 1, failed: 2 }
