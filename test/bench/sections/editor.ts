// Opening the editor, getting it back after a failure, and switching versions.
import { editByService, switchVersion } from '../actions.ts'
import { withLab } from '../lab.ts'
import { interleave, ms } from '../report.ts'
import { editorHasFocus, hasBubble } from '../stopwatch.ts'

async function pencil({ report, runs }, tab, { target, title }) {
  // The host's answer never comes, so the editor cannot be waiting for it.
  await tab.page.route('**/chat-edit/plan', () => {})
  const times = await interleave(runs, async () => {
    const lap = await tab.timeClick(tab.button('Edit message', tab.message(target.text)), editorHasFocus)
    await tab.page.keyboard.press('Escape')
    return lap
  })
  await tab.page.unrouteAll()
  const { frames } = times.worst
  report.goal(`Pencil to focused editor, ${title}`, `frame ${frames}, ${ms(times.ms)}`, 'the next frame', frames === 1)
}

async function failure({ report }, tab, { target }) {
  await tab.page.route('**/chat-edit/edit', route => route.abort())
  await tab.edit(target.text, 'A draft')
  await tab.editor.getByRole('alert').waitFor()
  const kept = (await tab.textbox.inputValue()) === 'A draft'
  await tab.button('Cancel').click()
  await tab.page.unrouteAll()
  report.goal('A send that fails', kept ? 'the draft is back' : 'no draft', 'the editor returns with the draft', kept)
}

async function switching({ report, runs }, lab, tab, conversation, other) {
  const { text } = await editByService(lab, conversation)
  await tab.page.waitForFunction(hasBubble, text)
  const clickRow = async ({ title, last }) => (await tab.timeClick(tab.sidebarRow(title), hasBubble, last)).ms
  const times = await interleave(
    runs,
    async () => {
      const back = await switchVersion(tab, 'Previous version', conversation.last)
      return { arrows: (back + (await switchVersion(tab, 'Next version', text))) / 2 }
    },
    async () => {
      // To a session like the original and back to the version, as the arrows go.
      const away = await clickRow(other)
      return { sidebar: (away + (await clickRow({ title: conversation.title, last: text }))) / 2 }
    },
  )
  report.ratio(`Version switch, ${conversation.title}`, times.arrows, times.sidebar, 'a sidebar click', 1.5)
}

export async function editor(options) {
  for (const turns of [5, 200]) {
    await withLab(async lab => {
      const conversation = await lab.conversation('mixed', turns, `${turns} mixed turns`)
      const other = await lab.conversation('mixed', turns, 'Another')
      const tab = await lab.open(conversation.id)
      await pencil(options, tab, conversation)
      if (turns === 5) await failure(options, tab, conversation)
      await switching(options, lab, tab, conversation, other)
    })
  }
}
