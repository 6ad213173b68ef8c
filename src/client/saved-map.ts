import { createStore, del, entries, set } from 'idb-keyval'
import { createSignal, untrack } from 'solid-js'

/** A reactive map that survives a reload. It is in IndexedDB, since drafts hold files and outgrow localStorage. */
export interface SavedMap<Value> {
  loaded: Promise<void>
  /** Takes in what other tabs have saved, if `allowed` holds once that has been read. */
  refresh(allowed: () => boolean): Promise<void>
  entries(): [string, Value][]
  get(key: string): Value | undefined
  /** Undefined deletes. Resolves once it is saved; where the browser will not save, it holds for this page only. */
  set(key: string, value: Value | undefined): Promise<void>
}

export function createSavedMap<Value>(name: string): SavedMap<Value> {
  const store = createStore(`dsh-chat-edit-${name}`, name)
  const [map, setMap] = createSignal(new Map<string, Value>(), { equals: false })
  const saving = async (write: () => Promise<unknown>): Promise<void> => {
    try {
      await write()
    } catch (error) {
      console.error(`dsh-chat-edit could not use its saved ${name}`, error)
    }
  }

  const refresh: SavedMap<Value>['refresh'] = allowed =>
    saving(async () => {
      const saved = await entries<string, Value>(store)
      if (allowed()) setMap(current => new Map([...current, ...saved]))
    })

  return {
    loaded: refresh(() => true),
    refresh,
    entries: () => [...map()],
    get: key => map().get(key),
    async set(key, value) {
      // What this tab never had may be another tab's.
      if (value === undefined && !untrack(map).has(key)) return
      setMap(current => {
        if (value === undefined) current.delete(key)
        else current.set(key, value)
        return current
      })
      return saving(() => (value === undefined ? del(key, store) : set(key, value, store)))
    },
  }
}
