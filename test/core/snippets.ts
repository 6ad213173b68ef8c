const MARKS = { same: ['', ''], added: ['[', ']'], found: ['[', ']'], removed: ['~', '~'] }
/** A snippet as plain text, with its marked pieces in brackets or tildes. */
export const written = snippet => snippet.map(({ kind, text }) => MARKS[kind].join(text)).join('')
export const LONG = 'Read the parser and all of its tests with care. '.repeat(40)
