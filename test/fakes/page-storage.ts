// A browser's storage in memory: DSH's own, and the plugin's.
import { onCleanup } from 'solid-js'
import type { Draft, DraftChange, OutboxEntry, Saved } from '../../src/client/state/saved/format.ts'
import type { DshStorage } from './page.ts'

export class FakeBrowser implements DshStorage {
  selection: string | undefined
  readonly composers = new Map<string, string>()
  readonly drafts = new Map<string, Draft>()
  readonly outbox = new Map<string, OutboxEntry>()
  readonly #listeners = new Set<(change: DraftChange) => void>()

  savedFor(tab: string): Saved {
    const { drafts, outbox } = this
    let own: ((change: DraftChange) => void) | undefined
    return {
      tab,
      drafts: {
        all: async () => [...drafts.values()],
        change: async change => {
          if (change.remove) drafts.delete(change.remove)
          if (change.put) drafts.set(change.put.id, change.put)
          for (const listener of this.#listeners) if (listener !== own) setImmediate(listener, change)
        },
        onChange: listener => {
          this.#listeners.add((own = listener))
          onCleanup(() => this.#listeners.delete(listener))
        },
      },
      outbox: {
        all: () => [...outbox.values()],
        get: id => outbox.get(id),
        put: entry => void outbox.set(entry.id, entry),
        remove: id => void outbox.delete(id),
      },
    }
  }
}
