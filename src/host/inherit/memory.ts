// Each version holds a whole copy of the history in memory, so those that are out of sight are unloaded.
import type { Plugin } from '../plugin.ts'

/** Going back and forth between the latest versions then loads nothing. */
const ARCHIVED_KEPT_LOADED = 2

/** The conversation's first session stays, since whoever made it may count on it. */
export async function unloadArchived({ host, store }: Plugin, conversation: string): Promise<void> {
  const archived = new Set(host.archivedIds())
  const versions = new Set(store.conversations.sessionsOf(conversation).slice(1))
  const hidden = host.loadedIds().filter(session => versions.has(session) && archived.has(session))
  for (const session of hidden.slice(0, -ARCHIVED_KEPT_LOADED)) {
    // The user can archive a version that has a schedule, and that fires only while it is loaded.
    if (!(await host.hasSchedule(session))) await host.unload(session)
  }
}
