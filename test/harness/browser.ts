// Chromium, and DSH's page as a user addresses it: by role and label.
import { chromium } from 'playwright-core'

export function launchBrowser() {
  if (!process.env.CHROMIUM_PATH) throw new Error('Set CHROMIUM_PATH, or run this through `npm test`.')
  return chromium.launch({
    executablePath: process.env.CHROMIUM_PATH,
    args: ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'],
  })
}

/** Opens DSH on a session, in a new tab of `context`. */
export async function openTab(context, dsh, sessionId) {
  const page = await context.newPage()
  page.setDefaultTimeout(20_000)
  const warnings = []
  const errors = []
  page.on('console', message => message.text().startsWith('[chat-edit]') && warnings.push(message.text()))
  page.on('pageerror', error => errors.push(error.message))
  await page.addInitScript(id => {
    // Only on the first load, so that a reload returns to wherever the user was.
    if (sessionStorage.getItem('opened')) return
    sessionStorage.setItem('opened', 'yes')
    localStorage.setItem('dsh.sessions.current', JSON.stringify({ sessionId: id }))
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

    async openSettings() {
      await page.getByRole('button', { name: 'Settings' }).click()
      await page.getByRole('button', { name: 'Edit & Resend' }).click()
      return page.getByRole('region', { name: 'Edit & Resend' })
    },
  }
  return tab
}
