/** `crypto.randomUUID` is missing on a page that is served over plain HTTP. */
export const newId = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-')
