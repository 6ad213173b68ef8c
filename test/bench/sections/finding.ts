// The picker, suggestions and searches. With `--turns 1000`, DSH has a conversation of that length and 10,000 versions,
// of which 2,000 are in one conversation.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { openSettings, openVersionsTab } from '../actions.ts'
import { withLab } from '../lab.ts'
import { interleave, ms } from '../report.ts'
import { isShown } from '../stopwatch.ts'
import { copyPrompts, storeVersions } from '../stored.ts'

const ALLOWANCE_MS = 50

/** What any answer of DSH's takes, from a key to the next painted frame. */
async function ownReply(tab) {
  await tab.page.evaluate(() => {
    window.replied = false
    const ask = () => window.dshContext.get('connection').rpc.call('/bench', 'marks', {})
    addEventListener('keydown', () => ask().then(() => (window.replied = true)), { once: true, capture: true })
  })
  return { reply: (await tab.timeKey('Shift', () => window.replied)).ms }
}

async function inLongChat(runs, tab, { last }) {
  const { keyboard } = tab.page
  async function picker() {
    await tab.composer.fill('/edit ')
    const opened = await tab.timeKey('Enter', isShown, '.ce-dialog [role=option]')
    const typed = await tab.timeKey('7', isShown, '.ce-dialog mark')
    await keyboard.press('Escape')
    return { picker: opened.ms, pickerKey: typed.ms }
  }
  /** DSH takes seconds to list thousands of sessions, so its reply is timed in the same run. */
  async function suggestions() {
    await tab.openEditor(last)
    await tab.textbox.fill('see ')
    await tab.page.evaluate(() => performance.clearResourceTimings())
    const { at, ms: shown } = await tab.timeKey('@', isShown, '[role=listbox] [role=option]')
    const replied = await tab.page.evaluate(() => {
      const replies = performance.getEntriesByType('resource').filter(({ name }) => /Reference/.test(name))
      return performance.timeOrigin + Math.max(...replies.map(({ responseEnd }) => responseEnd))
    })
    await tab.button('Cancel').click()
    return { sources: replied - at, afterSources: at + shown - replied }
  }
  return {
    ...(await interleave(runs, picker, () => ownReply(tab))),
    ...(await interleave(Math.min(runs, 3), suggestions)),
  }
}

const slowestFrame = tab =>
  tab.page.locator('.ce-tree').evaluate(async tree => {
    let [slowest, last] = [0, await window.frame()]
    for (let frames = 0; frames < 120; frames++) {
      tree.scrollTop += 100
      const now = await window.frame()
      ;[slowest, last] = [Math.max(slowest, now - last), now]
    }
    return slowest
  })

export const finding = ({ report, runs, lengths }) =>
  withLab(async lab => {
    const turns = Math.max(...lengths)
    const [own, total] = [2 * turns, 10 * turns]
    const long = await lab.conversation('plain', turns)
    const edited = await lab.conversation('plain', 5)
    const { cwd } = await lab.sessions.summary(edited.id)
    mkdirSync(join(cwd, 'src'))
    for (let file = 0; file < 500; file++) writeFileSync(join(cwd, 'src', `module-${file}.ts`), '')
    await storeVersions(lab, edited, own, total)
    const readMs = await copyPrompts(lab, edited)
    const goal = (what, time, dshs) =>
      report.goal(what, `${ms(time)} − ${ms(dshs)}`, `≤ ${ALLOWANCE_MS} ms over DSH's own`, time - dshs <= ALLOWANCE_MS)

    const tab = await lab.open(edited.id)
    const sought = `version ${own - 1}.`
    const search = (within, rows) => async () => {
      const box = tab.page.locator(`${within} [type=search]`)
      await box.fill(`${sought}#`)
      await tab.page.locator(within).getByText('Nothing matches.').waitFor()
      return { search: (await tab.timeKey('Backspace', isShown, rows)).ms }
    }
    const opens = await openVersionsTab(tab)
    await tab.page.locator('.ce-tree mark').first().waitFor()
    const frame = await slowestFrame(tab)
    report.goal(`Slowest frame, scrolling ${own} versions`, ms(frame), `≤ ${ALLOWANCE_MS} ms`, frame <= ALLOWANCE_MS)
    const inTab = await interleave(runs, search('.ce-versions', '.ce-tree'), () => ownReply(tab))
    goal(`Search in the Versions tab, ${own} versions`, inTab.search, inTab.reply)
    await openSettings(tab)
    const inSettings = await interleave(runs, search('.ce-settings', '.ce-settings li'), () => ownReply(tab))
    goal(`Search in Settings, ${total} versions`, inSettings.search, inSettings.reply)
    report.feature('The Versions tab, and reading the logs of older versions once', `${own}: tab / logs`, opens, readMs)
    await tab.page.close()

    // Loaded first, so that the page need not wait for that.
    await lab.dsh.api('session.rename', { sessionId: long.id, title: long.title })
    const times = await inLongChat(runs, await lab.open(long.id), long)
    goal(`/edit to its list, ${turns} turns`, times.picker, times.reply)
    goal(`A key in /edit, ${turns} turns`, times.pickerKey, times.reply)
    goal(`@ to suggestions, ${turns} turns`, times.sources + times.afterSources, times.sources)
  })
