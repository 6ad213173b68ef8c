// Moves a conversation's head, and with it what makes the sidebar row look like the same one.
import { titleOf, type Title } from '../../core/log/settings.ts'
import { change, type Plugin } from '../plugin.ts'
import { report } from '../report.ts'

/** The versions that stand for the conversation in the sidebar. One that the user kept stands for itself. */
export function sharedRows({ host, store }: Plugin, session: string): string[] {
  const archived = new Set(host.archivedIds())
  return store.conversations.sessionsOf(session).filter(id => !archived.has(id) && store.markOf(id) !== 'kept')
}

/** With `archive`, the other versions are then to lose their rows. `alongside` is stored with the move, and first. */
export function moveHead(
  plugin: Plugin,
  conversation: string,
  to: string,
  archive: boolean,
  alongside?: () => void,
): void {
  const { store } = plugin
  change(plugin, conversation, () => {
    alongside?.()
    store.conversations.setHead(to, store.process)
    if (archive) for (const session of sharedRows(plugin, to)) store.setMark(session, 'left')
    if (store.markOf(to) === 'left') store.setMark(to, undefined)
  })
}

/** Gives a version the pin of any of some rows, which archiving drops, and the newest name that the user gave to others. */
export async function carryOver(
  { host, store }: Plugin,
  from: Record<'pin' | 'name', readonly string[]>,
  to: string,
): Promise<void> {
  await host.carryPin(from.pin, to).catch(report)
  if (store.markOf(to) === 'kept') return
  const titleIn = async (session: string): Promise<Title | undefined> =>
    titleOf((await host.readLog(session).catch(() => undefined))?.events ?? [])
  const titles = await Promise.all(from.name.map(titleIn))
  const newest = titles.flatMap(title => (title?.isNamed ? title : [])).sort((one, other) => other.time - one.time)[0]
  const own = newest && (await titleIn(to))
  if (newest && !(own?.isNamed && own.text === newest.text)) await host.rename(to, newest.text).catch(report)
}
