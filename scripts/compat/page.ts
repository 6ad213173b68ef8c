// DSH's own page, addressed so that it works on either line. The 0.2 side follows DSH's apps/web/tests/support.ts.
import { openTab } from '../../test/harness/browser.ts'

export async function openPage(context, dsh) {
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

  /** A job's end or a goal's round can make the model say the same again. */
  const reply = prompt => tab.reply(prompt).last()
  const sidebarRow = title => page.getByRole('treeitem').filter({ hasText: title })
  const showTab = name => page.getByRole('tab', { name }).click()

  async function submit(prompt) {
    await type(prompt)
    await page.keyboard.press('Enter')
  }

  return {
    ...tab,
    reply,
    sidebarRow,
    showTab,
    submit,
    versions: page.getByRole('tree', { name: 'Versions' }).getByRole('treeitem'),
    composer,
    /** The host half's answers to the page's first question. */
    statuses,
    type,
    composerText: () => composer.evaluate(element => element.value ?? element.textContent),
    sidebarRows: title => sidebarRow(title).count(),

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
        await submit(prompt)
        await reply(prompt).waitFor()
      }
    },

    /** Picks from the menu at the end of a turn. */
    async choose(turn, ...items) {
      await button('More actions').nth(turn).click()
      for (const name of items) await page.getByRole('menuitem', { name }).first().click()
    },

    /** 0.2 folds the steps of a finished turn, and each group of them again. Gives whether all are in sight. */
    async unfoldSteps() {
      const folded = page.locator(':is([data-turn-process], [data-process-activity])[aria-expanded=false]:enabled')
      const next = folded.filter({ visible: true }).first()
      if ((await next.count()) === 0) return true
      await next.click()
      return false
    },

    /** Closes whatever a failed part left open, so that it does not fail the next. */
    async tidy() {
      for (let layer = 0; layer < 3; layer++) await page.keyboard.press('Escape')
      const chat = page.getByRole('tab', { name: 'Chat' })
      if (await chat.isVisible()) await chat.dispatchEvent('click')
      if (await composer.isVisible()) await composer.clear()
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
