// Two DSHs side by side: one with 10 stored versions, and one with 10,000, of which 500 are in the open conversation.
import {
  editInBrowser,
  openChatTab,
  openSettings,
  openVersionsTab,
  plainSend,
  returnTo,
  switchVersion,
} from '../actions.ts'
import { withLab } from '../lab.ts'
import { sideBySide } from '../report.ts'
import { hasBubble, isGone } from '../stopwatch.ts'
import { copyPrompts, storeVersions, versionText } from '../stored.ts'

const SIZES = '10 / 10,000 versions'

async function prepare(lab, own, total) {
  const conversation = await lab.conversation('plain', 5)
  const other = await lab.conversation('plain', 6)
  await storeVersions(lab, conversation, own, total)
  await copyPrompts(lab, conversation)
  // The sidebar shows only a workspace's latest sessions.
  await lab.sessions.say(other.id, 'Latest.')
  const tab = await lab.open(conversation.id)
  await tab.page.getByText(`1/${own + 1}`).waitFor()
  return { lab, tab, conversation, other }
}

async function lists({ tab }) {
  const versionsTab = await openVersionsTab(tab)
  await openChatTab(tab)
  const settings = await openSettings(tab)
  await tab.page.keyboard.press('Escape')
  return { versionsTab, settings }
}

async function moves({ lab, tab, conversation, other }) {
  const arrows = await switchVersion(tab, 'Next version', versionText(1))
  await switchVersion(tab, 'Previous version', conversation.target.text)
  const { ms: sidebar } = await tab.timeClick(tab.sidebarRow(other.title), hasBubble, other.last)
  const { toRequest: plain } = await plainSend(lab, tab)
  await tab.go(conversation.id, conversation.last)
  return { arrows, sidebar, plain }
}

async function sending({ lab, tab, conversation }) {
  const { toRequest } = await editInBrowser(lab, tab, conversation)
  await returnTo(lab, tab, conversation)
  return { toRequest }
}

async function restoring({ tab }) {
  await openSettings(tab)
  const hasMoved = () => document.activeElement.matches('.ce-settings h3')
  const { ms: restore } = await tab.timeClick(tab.button('Restore').first(), hasMoved)
  await tab.page.getByRole('searchbox').focus()
  // No prompt holds this key. The full list has come when "Show more" goes too.
  const { ms: search } = await tab.timeKey('#', isGone, '.ce-settings :is(li, input ~ button)')
  await tab.page.keyboard.press('Escape')
  return { restore, search }
}

async function compare({ report, runs }, small, large) {
  const times = {}
  const both = async measure => Object.assign(times, await sideBySide(runs, [small, large], measure))
  const goal = (what, key) => report.ratio(`${what}, 10,000 versions`, ...times[key].toReversed(), 'at 10', 2)

  const readBefore = await large.lab.probe('logsRead')
  await both(lists)
  goal('Versions tab', 'versionsTab')
  goal('Settings', 'settings')
  const reads = (await large.lab.probe('logsRead')) - readBefore
  report.goal('Logs read to draw arrows and lists', `${reads}`, 'none', reads === 0)

  await both(moves)
  goal('Version switch', 'arrows')
  await both(sending)
  goal('Send to model request', 'toRequest')
  if ((await large.lab.probe('logsRead')) === readBefore) throw new Error('The probe did not see an edit read its log.')
  report.feature("For comparison: DSH's sidebar click", SIZES, ...times.sidebar)
  report.feature("For comparison: DSH's plain send", SIZES, ...times.plain)

  await both(async ({ lab, conversation }) => ({
    versions: (await lab.service('versions', conversation.id)).ms,
    listArchived: (await lab.service('listArchived')).ms,
  }))
  for (const method of ['versions', 'listArchived']) report.feature(`Service: \`${method}\``, SIZES, ...times[method])

  await both(restoring)
  report.feature('Settings: the first key of a search', SIZES, ...times.search)
  report.feature('Settings: Restore', SIZES, ...times.restore)
}

export const scale = options =>
  withLab(small =>
    withLab(async large => compare(options, await prepare(small, 10, 10), await prepare(large, 500, 10_000))),
  )
