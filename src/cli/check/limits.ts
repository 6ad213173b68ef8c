// How much `check` takes on. A few nested aliases can stand for billions of values.
const MAX_BYTES = 1_000_000
const MAX_VALUES = 20_000

export function refuseLargeFile(file: string, bytes: number): void {
  if (bytes > MAX_BYTES) throw new Error(`${file} is not checked: it is over the limit of 1 MB. Is it a patch file?`)
}

/** Counts with every alias written out, and stops at the limit, so an alias of itself ends too. */
export function refuseLargeValue(file: string, root: unknown): void {
  const values = [root]
  let length = 0
  for (const value of values) {
    if (typeof value === 'string') length += value.length
    if (value instanceof Object) {
      for (const [key, inner] of Object.entries(value)) {
        length += key.length
        values.push(inner)
      }
    }
    if (values.length > MAX_VALUES || length > MAX_BYTES)
      throw new Error(
        `${file} is not checked: with its aliases written out, it is over the limit of 20,000 values or 1 MB. Use fewer aliases, or split it`,
      )
  }
}
