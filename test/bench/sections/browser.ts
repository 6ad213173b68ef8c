// The browser's other features, small and large. The scale section has the Versions tab and Settings.
import { MAX_TEXT_BYTES } from '../../../src/core/policy.ts'
import { png } from '../../harness/images.ts'
import { until } from '../../harness/sessions.ts'
import { openChatTab, openVersionsTab, returnTo } from '../actions.ts'
import { withLab } from '../lab.ts'
import { sideBySide } from '../report.ts'
import { editorHasFocus, isShown } from '../stopwatch.ts'

/** Numbered lines of prose. Every `step`th has a word changed. */
function prose(bytes, step = Infinity) {
  const line = number =>
    `${String(number).padStart(7)} The ${number % step ? 'parser' : 'reader'} takes each line once, and writes the result in order.\n`
  return Array.from({ length: bytes / line(1).length }, (_, index) => line(index + 1)).join('')
}

async function turnButtons({ report, runs }, lab) {
  const conversations = [await lab.conversation('mixed', 5), await lab.conversation('mixed', 200)]
  const tab = await lab.open(conversations[0].id)
  const times = await sideBySide(runs, conversations, async conversation => {
    await returnTo(lab, tab, conversation)
    const opened = await tab.timeClick(tab.button("Edit this turn's message").last(), editorHasFocus)
    await tab.page.keyboard.press('Escape')
    const arrival = tab.arrival()
    lab.model.requests.length = 0
    const { at } = await tab.timeClick(tab.button('Retry').last(), isShown, '.ce-sending')
    const request = await until(() => lab.model.requests.pop())
    await arrival
    await lab.finish(request.sessionId)
    return { '"Edit this turn\'s message" to focused editor': opened.ms, '"Retry" to model request': request.at - at }
  })
  report.features('5 / 200 turns', times)
  await tab.page.close()
}

async function typing({ report, runs }, lab) {
  const { id, target } = await lab.conversation('plain', 5)
  const tab = await lab.open(id)
  const { page } = tab
  await tab.openEditor(target.text)
  // A bare text box shows what the browser alone takes.
  await tab.editor.evaluate(form => form.append(Object.assign(document.createElement('textarea'), { id: 'bare' })))
  const bare = page.locator('#bare')
  await bare.evaluate(box => (box.style.cssText = 'field-sizing: fixed; height: 200px; width: 100%'))
  await page.evaluate(() => addEventListener('input', () => (window.typed = true), true))

  async function keyIn(box, text) {
    await box.evaluate((element, value) => ((element.value = value), element.focus(), (window.typed = false)), text)
    const { ms } = await tab.timeKey('x', () => window.typed)
    await box.evaluate(element => (element.value = ''))
    return ms
  }
  for (const [sizes, bytes] of [
    ['1 kB / 100 kB', 100_000],
    ['1 kB / 8 MiB', MAX_TEXT_BYTES - 100],
  ]) {
    const times = await sideBySide(Math.min(runs, 3), [prose(1000), prose(bytes)], async text => ({
      'A key in the editor': await keyIn(tab.textbox, text),
      'For comparison: a key in a bare text box': await keyIn(bare, text),
    }))
    report.features(sizes, times)
  }
  await page.close()
}

async function attaching({ report, runs }, lab) {
  const { id, target } = await lab.conversation('plain', 5)
  const tab = await lab.open(id)
  const images = [png('small.png', [1, 2, 3]), png('large.png', [1, 2, 3], 2000)]
  const times = await sideBySide(runs, images, async ({ name, mediaType, data }) => {
    await tab.openEditor(target.text)
    await tab.page.evaluate(() =>
      addEventListener(
        'change',
        ({ timeStamp }) =>
          (window.lap = window.timeUntil(timeStamp, () =>
            window.shown('.ce-editor img').some(image => image.complete && image.naturalWidth),
          )),
        { capture: true, once: true },
      ),
    )
    await tab.editor
      .locator('[type=file]')
      .setInputFiles({ name, mimeType: mediaType, buffer: Buffer.from(data, 'base64') })
    const { ms } = await tab.page.evaluate(() => window.lap)
    await tab.button('Cancel').click()
    return { ms }
  })
  report.feature('Adding an image, to its thumbnail', '96 / 2,000 px square', ...times.ms)
  await tab.page.close()
}

/** A conversation whose target has these further versions. */
async function withVersions(lab, texts) {
  const conversation = await lab.conversation('plain', 5)
  for (const text of texts) {
    const { sessionId } = await lab.service('edit', { sessionId: conversation.id, seq: conversation.target.seq, text })
    await lab.finish(sessionId)
  }
  lab.model.requests.length = 0
  await lab.service('unarchive', conversation.id)
  return conversation
}

async function comparing({ report, runs }, lab) {
  const size = MAX_TEXT_BYTES - 100
  const small = await withVersions(lab, [prose(1000), prose(1000, 7)])
  const tab = await lab.open(small.id)
  const cases = {
    'one word changed': [prose(size), prose(size, 100_000)],
    'every seventh line changed': [prose(size), prose(size, 7)],
  }
  for (const [change, texts] of Object.entries(cases)) {
    const times = await sideBySide(Math.min(runs, 3), [small, await withVersions(lab, texts)], async ({ id, last }) => {
      await tab.go(id, last)
      await openVersionsTab(tab)
      await tab.page.getByRole('checkbox', { name: 'Compare 2/3' }).click()
      const { ms } = await tab.timeClick(
        tab.page.getByRole('checkbox', { name: 'Compare 3/3' }),
        isShown,
        '.ce-diff ins',
      )
      await openChatTab(tab)
      return { ms }
    })
    report.feature(`Comparing two versions, ${change}`, '1 kB / 8 MiB', ...times.ms)
  }
}

export async function browser(options) {
  await withLab(async lab => {
    for (const measure of [turnButtons, attaching, typing, comparing]) await measure(options, lab)
  })
}
