// Drafts are in IndexedDB, since they hold files. The outbox is in localStorage, like the composers that it serves.
import { createStore, promisifyRequest, values } from 'idb-keyval'
import { onCleanup } from 'solid-js'
import { newId } from '../new-id.ts'
import type { Draft, DraftChange, OutboxEntry, Saved } from './format.ts'

const NAME = 'dsh-chat-edit'
const OUTBOX_PREFIX = `${NAME}.outbox.`
const TAB_KEY = `${NAME}.tab`

export const reportUnsaved = (error: unknown): void =>
  console.error('[chat-edit] Could not use the browser’s storage', error)

/** Web storage throws when it is full or turned off. */
function attempt<Value>(use: () => Value): Value | undefined {
  try {
    return use()
  } catch (error) {
    return void reportUnsaved(error)
  }
}

function savedDrafts(): Saved['drafts'] {
  const store = createStore(NAME, 'drafts')
  const otherTabs = new BroadcastChannel(`${NAME}.drafts`)
  onCleanup(() => (otherTabs.onmessage = null))
  return {
    all: async () => values<Draft>(store),
    onChange: listener => (otherTabs.onmessage = ({ data }: MessageEvent<DraftChange>) => listener(data)),

    async change(change) {
      await store('readwrite', drafts => {
        if (change.remove) drafts.delete(change.remove)
        if (change.put) drafts.put(change.put, change.put.id)
        return promisifyRequest(drafts.transaction)
      })
      otherTabs.postMessage(change)
    },
  }
}

function savedOutbox(): Saved['outbox'] {
  const unsaved = new Map<string, OutboxEntry>()
  const get = (id: string): OutboxEntry | undefined =>
    unsaved.get(id) ?? attempt(() => JSON.parse(localStorage.getItem(OUTBOX_PREFIX + id) ?? 'null') ?? undefined)
  return {
    get,

    all() {
      const keys = attempt(() => Object.keys(localStorage).filter(key => key.startsWith(OUTBOX_PREFIX))) ?? []
      return [...keys.flatMap(key => get(key.slice(OUTBOX_PREFIX.length)) ?? []), ...unsaved.values()]
    },

    put(entry) {
      unsaved.set(entry.id, entry)
      attempt(() => {
        localStorage.setItem(OUTBOX_PREFIX + entry.id, JSON.stringify(entry))
        unsaved.delete(entry.id)
      })
    },

    remove(id) {
      unsaved.delete(id)
      attempt(() => localStorage.removeItem(OUTBOX_PREFIX + id))
    },
  }
}

/** A duplicated tab gets a copy of sessionStorage, so the id is kept there only between one page and the next. */
function tabId(): string {
  const id = attempt(() => sessionStorage.getItem(TAB_KEY)) ?? newId()
  const take = (): void => attempt(() => sessionStorage.removeItem(TAB_KEY))
  const leave = (): void => attempt(() => sessionStorage.setItem(TAB_KEY, id))
  const listening = new AbortController()
  take()
  addEventListener('pageshow', take, listening)
  addEventListener('pagehide', leave, listening)
  onCleanup(() => {
    listening.abort()
    leave()
  })
  return id
}

export const savedInBrowser = (): Saved => ({ tab: tabId(), drafts: savedDrafts(), outbox: savedOutbox() })
