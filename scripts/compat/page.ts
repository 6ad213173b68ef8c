// DSH's own page, addressed so that it works on either line. The 0.2 side follows DSH's apps/web/tests/support.ts.
import { openTab } from '../../test/harness/browser.ts'

export async function openPage(browser, dsh) {
  const context = await browser.newContext({ locale: 'en-US', viewport: { width: 1400, height: 900 } })
  const statuses = []
  context.on('response', async response => {
    if (!response.url().endsWith('/chat-edit/status')) return
    const body = await response.json().catch(() => undefined)
    statuses.push({ code: response.status(), status: body?.result?.value?.value })
  })
  // On 0.2 the URL carries a token, which the first visit turns into a cookie.
  const tab = await openTab(context, dsh)
  const { page, button } = tab
  const notice = button('Continue', page.getByRole('dialog', { name: /Notice/ }))
  await page.addLocatorHandler(notice, () => notice.click())
  const composer = page.locator('[data-composer-seat] textarea:read-write, [data-composer-input][contenteditable=true]')

  async function type(text) {
    await composer.click()
    await page.keyboard.type(text)
  }

  return {
    ...tab,
    composer,
    /** The host half's answers to the page's first question. */
    statuses,
    type,
    composerText: () => composer.evaluate(element => element.value ?? element.textContent),
    sidebarRows: title => page.getByRole('treeitem').filter({ hasText: title }).count(),

    /** What the plugin or the page has said is wrong. */
    complaints: async () => [
      ...tab.warnings,
      ...tab.errors.splice(0).map(error => `Uncaught in the page: ${error}`),
      ...(await page.getByRole('alert').allInnerTexts()).filter(Boolean).map(text => `On the page: ${text}`),
    ],

    async addWorkspace(path) {
      await button('Add workspace').first().click()
      const dialog = page.getByRole('dialog', { name: 'Select Workspace Directory' })
      await button('Edit path', dialog).click()
      await dialog.getByRole('textbox').fill(path)
      await page.keyboard.press('Enter')
      await button('Open', dialog).click()
      await dialog.waitFor({ state: 'detached' })
    },

    async newSession() {
      await button('New session').first().click()
      await tab.messages.first().waitFor({ state: 'hidden' })
    },

    async say(...prompts) {
      for (const prompt of prompts) {
        await type(prompt)
        await page.keyboard.press('Enter')
        await tab.reply(prompt).waitFor()
      }
    },

    async openSettings() {
      const [direct, menu] = [button('Settings'), button('Account menu')]
      await direct.or(menu).first().click()
      const section = button('Edit & Resend')
      const item = page.getByRole('menuitem', { name: 'Settings', exact: true })
      await section.or(item).first().waitFor()
      if (await item.isVisible()) await item.click()
      await section.click()
      return page.getByRole('region', { name: 'Edit & Resend' })
    },
  }
}
