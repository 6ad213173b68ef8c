// DSH saves its stores as JSON in localStorage. Like DSH, this goes on without them where that is off, full or garbled.

export function readSaved<Value extends object>(key: string): Partial<Value> {
  try {
    return JSON.parse(localStorage.getItem(key) ?? '{}') ?? {}
  } catch {
    return {}
  }
}

export function writeSaved(key: string, value: object): void {
  try {
    localStorage.setItem(key, JSON.stringify(value))
  } catch {
    // The page goes on without a saved copy.
  }
}
