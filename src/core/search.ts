// Searching text. A query's words match anywhere, also inside a word, since Chinese has no spaces.

export const MAX_QUERY_LENGTH = 256

export const fold = (text: string): string => text.toLowerCase()

export const wordsOf = (query: string): string[] => fold(query).split(/\s+/).filter(Boolean)

export const hasAll = (folded: string, words: readonly string[]): boolean => words.every(word => folded.includes(word))
