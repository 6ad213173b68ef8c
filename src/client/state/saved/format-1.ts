// Brings over what release 0.1.0 kept, in one IndexedDB database per kind. Doing it twice does no harm.
import { createStore, del, entries } from 'idb-keyval'
import type { Page } from '../../dsh/port.ts'
import { hasAny, type Changes } from '../changes.ts'
import type { Saved } from './format.ts'

export async function importFormat1(saved: Saved, page: Page): Promise<void> {
  const databases = await indexedDB.databases()

  async function move<Value>(kind: string, take: (key: string, value: Value) => unknown): Promise<void> {
    const name = `dsh-chat-edit-${kind}`
    if (!databases.some(database => database.name === name)) return
    const store = createStore(name, kind)
    for (const [key, value] of await entries<string, Value>(store)) {
      await take(key, value)
      await del(key, store)
    }
  }

  await Promise.all([
    // A retry's draft has a key of another shape, and no changes.
    move<Changes & { requestId?: string }>('drafts', (key, { requestId, ...changes }) => {
      const [messageId = '', session = ''] = key.split(' ')
      const put = { id: requestId ?? key, session, messageId, tab: '', time: 0, changes }
      return hasAny(changes) && saved.drafts.change({ put })
    }),
    move<{ to: string; text: string }>('unsent', (id, { to, text }) => saved.outbox.put({ id, session: to, text })),
    // Text that had been taken out of a composer, of which DSH still has a saved copy.
    move<string>('stale-drafts', (session, text) => {
      const composer = page.composer(session)
      if (composer.text() === text) composer.clearText()
    }),
  ])
}
