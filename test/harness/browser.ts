// Chromium, and DSH's page as a user addresses it: by role and label.
import { chromium } from 'playwright-core'

export function launchBrowser() {
  if (!process.env.CHROMIUM_PATH) throw new Error('Set CHROMIUM_PATH, or run this through `npm test`.')
  return chromium.launch({
    executablePath: process.env.CHROMIUM_PATH,
    args: ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'],
  })
}

/** What any page has thrown and nobody caught. world.ts fails the test that leaves one here. */
export const pageErrors = []

/** Opens DSH on a session, in a new tab of `context`. Without one, it opens on whatever that browser showed last. */
export async function openTab(context, dsh, sessionId) {
  const page = await context.newPage()
  page.setDefaultTimeout(20_000)
  const warnings = []
  const errors = []
  page.on('console', message => message.text().startsWith('[chat-edit]') && warnings.push(message.text()))
  page.on('pageerror', error => {
    errors.push(error.message)
    pageErrors.push(error.stack ?? error.message)
  })
  await page.addInitScript(id => {
    // Only on the first load, so that a reload returns to wherever the user was.
    if (!id || sessionStorage.getItem('opened')) return
    sessionStorage.setItem('opened', 'yes')
    const [key, selection] = ['dsh.sessions.current', JSON.stringify({ sessionId: id })]
    localStorage.setItem(key, selection)
    // Another tab that is still loading clears that key for a moment, so this one is spared it until its own first write.
    const { getItem, setItem } = Storage.prototype
    let hasWritten = false
    Storage.prototype.getItem = function (name) {
      return name === key && !hasWritten ? selection : getItem.call(this, name)
    }
    Storage.prototype.setItem = function (name, value) {
      hasWritten ||= name === key
      setItem.call(this, name, value)
    }
  }, sessionId)
  await page.goto(dsh.url)

  const messages = page.locator('[data-chat-flow-kind=user], [data-chat-flow-kind=steering]').filter({ visible: true })
  const editor = page.getByRole('form', { name: 'Message editor' })
  const tab = {
    page,
    /** The plugin's console warnings. */
    warnings,
    /** Uncaught errors. */
    errors,
    messages,
    editor,
    textbox: editor.getByRole('textbox', { name: 'Edited message' }),
    composer: page.locator('[data-composer-seat] textarea'),
    button: (name, within = page) => within.getByRole('button', { name, exact: true }),
    /** A user row, by its index among the loaded ones or by its text. */
    message: which => (typeof which === 'number' ? messages.nth(which) : messages.filter({ hasText: which }).first()),
    reply: prompt => page.getByText(`Reply to: ${prompt}`, { exact: true }),
    /** The session that DSH has selected. */
    current: () => page.evaluate(() => JSON.parse(localStorage.getItem('dsh.sessions.current')).sessionId),

    openEditor: which => tab.button('Edit message', tab.message(which)).click(),

    async edit(which, text) {
      await tab.openEditor(which)
      await tab.textbox.fill(text)
      await tab.textbox.press('Enter')
    },

    /** Holds the plugin's requests for a method back, until the result is called. */
    async delay(method) {
      const gate = Promise.withResolvers()
      await page.route(`**/chat-edit/${method}`, route => gate.promise.then(() => route.continue()))
      return gate.resolve
    },

    /** Lets the host answer the next request for a method, and runs `meanwhile` before the page gets that answer. */
    beforeAnswer: (method, meanwhile) =>
      page.route(
        `**/chat-edit/${method}`,
        async route => {
          const response = await route.fetch()
          await meanwhile()
          await route.fulfill({ response })
        },
        { times: 1 },
      ),

    /** Fires paste or drag events that carry files, given as `{ name, mediaType, data }`. */
    transfer: (target, types, ...files) =>
      target.evaluate(
        (element, given) => {
          const data = new DataTransfer()
          for (const file of given.files) {
            data.items.add(
              new File([Uint8Array.from(atob(file.data), char => char.charCodeAt(0))], file.name, {
                type: file.mediaType,
              }),
            )
          }
          const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data }
          for (const type of given.types)
            element.dispatchEvent(type === 'paste' ? new ClipboardEvent(type, init) : new DragEvent(type, init))
        },
        { types, files },
      ),

    /** Resolves once earlier writes to the drafts are on disk: a read waits its turn behind them. */
    draftsSaved: () =>
      page.evaluate(
        () =>
          new Promise(resolve => {
            indexedDB.open('dsh-chat-edit').onsuccess = ({ target }) => {
              target.result.transaction('drafts').objectStore('drafts').count().onsuccess = () => resolve()
            }
          }),
      ),

    /** Tests every frame from now on in the page. The result gives the number of frames that matched. */
    async countFrames(matches) {
      await page.evaluate(
        `window.matchingFrames = 0; (function sample() { matchingFrames += Number((${matches})()); requestAnimationFrame(sample) })()`,
      )
      return () => page.evaluate('matchingFrames')
    },

    async openSettings() {
      await page.getByRole('button', { name: 'Settings' }).click()
      await page.getByRole('button', { name: 'Edit & Resend' }).click()
      const section = page.getByRole('region', { name: 'Edit & Resend' })
      await section.waitFor()
      return section
    },
  }
  return tab
}
