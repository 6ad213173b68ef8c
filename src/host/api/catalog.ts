// Describes, labels and searches versions. Their prompts are copied from the logs when a turn ends, and those of
// versions from before that, a slice of time per request: the asker comes again while `unread` is not zero.
import type { RequestOf } from '../../core/endpoints.ts'
import type { Details, Found } from '../../core/replies.ts'
import { wordsOf } from '../../core/search.ts'
import { snippetOfMatch, type Snippet } from '../../core/snippet.ts'
import { changedWords, ownWords } from '../../core/versions/changed-words.ts'
import { VersionTree } from '../../core/versions/tree.ts'
import { originsOf } from '../../core/versions/version.ts'
import type { Engine } from '../engine/engine.ts'
import { change, type Plugin } from '../plugin.ts'
import { refuse } from '../refusal.ts'
import { report } from '../report.ts'
import { promptsOf } from './transcript.ts'

const SLICE_MS = 100
/** The newest this many results show where they match. */
const SNIPPETS = 100

export interface CatalogApi {
  details(request: RequestOf<'details'>): Promise<Details>
  search(request: RequestOf<'search'>): Promise<Found>
  label(request: RequestOf<'label'>): null
}

/** Gives how many were left for later. */
async function forASlice<Item>(items: readonly Item[], work: (item: Item) => unknown): Promise<number> {
  const deadline = performance.now() + SLICE_MS
  for (const [index, item] of items.entries()) {
    if (performance.now() > deadline) return items.length - index
    await work(item)
  }
  return 0
}

export function createCatalogApi(plugin: Plugin, engine: Engine): CatalogApi {
  const { host, store } = plugin
  const { catalog, conversations } = store
  /** They are tried again after a restart, by when their logs may have been repaired. */
  const unreadable = new Set<string>()

  async function read(session: string): Promise<void> {
    const log = await host.readLog(session).catch(() => void unreadable.add(session))
    if (log || !unreadable.has(session))
      catalog.copyPrompts(
        conversations.of(session),
        session,
        conversations.versionOf(session),
        log ? promptsOf(plugin, log) : [],
      )
  }

  const catchUp = (conversation: string | undefined): Promise<number> =>
    forASlice(
      catalog.unread(conversation).filter(session => !unreadable.has(session)),
      read,
    )

  async function compare(conversation: string): Promise<number> {
    const changes = new Map<string, Snippet>()
    const textOf = (message: string): string => catalog.textOf(conversation, message)
    const uncompared = catalog.uncompared(conversation)
    if (uncompared.length === 0) return 0
    const originals = originsOf(conversations.versionsIn(conversation))
    const left = await forASlice(uncompared, ({ message, replaced }) => {
      const [before, after, original] = [textOf(replaced), textOf(message), originals.get(message)]
      changes.set(message, changedWords(before, after))
      const own = original && textOf(original) === before && ownWords(before, after)
      if (own) changes.set(original, own)
    })
    if (changes.size > 0) catalog.setChanges(conversation, changes)
    return left
  }

  async function afterTurn(session: string): Promise<void> {
    if (conversations.hasVersions(session)) await engine.alone(session, () => read(session))
  }
  host.onIdle(session => void afterTurn(session).catch(report))

  return {
    async details({ sessionId }) {
      const conversation = conversations.of(sessionId)
      const unread = (await catchUp(conversation)) + (await compare(conversation))
      const byMessage = catalog.detailsIn(conversation).map(({ message, ...details }) => [message, details])
      return { byMessage: Object.fromEntries(byMessage), unread }
    },

    async search({ query, sessionId }) {
      const conversation = sessionId && conversations.of(sessionId)
      const unread = await catchUp(conversation)
      const words = wordsOf(query)
      const rows = [...new Map(catalog.search(words, conversation).map(({ id, row }) => [id, row]))]
      const snippets = rows
        .toSorted(([, one], [, other]) => other - one)
        .slice(0, SNIPPETS)
        .map(([id, row]) => [id, snippetOfMatch(catalog.textAt(row), words)])
      return { ids: rows.map(([id]) => id), snippets: Object.fromEntries(snippets), unread }
    },

    label({ sessionId, messageId, name, hidden }) {
      if (store.problems.length > 0) refuse('storage', store.problems.join('; '))
      const conversation = conversations.of(sessionId)
      const { versions } = new VersionTree(conversations.versionsIn(conversation), () => undefined)
      if (!versions.has(messageId)) refuse('version-not-found')
      const label = { name: name?.replace(/\s+/g, ' ').trim().toWellFormed(), hidden }
      change(plugin, conversation, () => catalog.setLabel(conversation, messageId, label))
      return null
    },
  }
}
