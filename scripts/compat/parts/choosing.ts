// The ways into the editor, and the Versions tab. They share one conversation.
import { readFile } from 'node:fs/promises'
import { openPage } from '../page.ts'
import { expect, skipIf } from '../steps.ts'

async function expectEditorOn(tab, text) {
  await expect('The editor', () => tab.textbox.inputValue(), text)
  await tab.button('Cancel', tab.editor).click()
}

export const CHOOSING = {
  async '/edit finds a message, and is not sent'({ tab, model }) {
    await tab.newSession()
    await tab.say('say-first', 'say-last')
    await tab.submit('/edit first')
    await tab.page.getByRole('dialog', { name: 'Edit a message' }).getByRole('option').click()
    await expectEditorOn(tab, 'say-first')
    await expect('The composer', tab.composerText, '')
    await expect('Sent', () => model.requests.at(-1).texts.some(text => text.includes('/edit first')), false)
  },

  async 'Up in an empty composer edits the last message'({ tab, status }) {
    skipIf(!status.config.editor.upArrow, 'editor.upArrow is off.')
    await tab.composer.press('ArrowUp')
    await expect(
      'Up did something',
      async () => (await tab.editor.isVisible()) || (await tab.composerText()) !== '',
      true,
    )
    const isRecalled = !(await tab.editor.isVisible())
    if (isRecalled) await tab.composer.clear()
    skipIf(isRecalled, 'This DSH uses Up itself, to recall earlier prompts.')
    await expectEditorOn(tab, 'say-last')
  },

  async 'The editor completes a skill and a file'({ tab }) {
    await tab.openEditor('say-last')
    await tab.textbox.clear()
    for (const [typed, name] of Object.entries({ '/proof': /proofread/, '@note': /notes\.txt/ })) {
      await tab.page.keyboard.type(typed)
      await tab.page.getByRole('listbox', { name: 'Suggestions' }).getByRole('option', { name }).first().click()
    }
    await expectEditorOn(tab, '/proofread @notes.txt ')
  },

  async '"Retry with…" sends the same message to another model'({ tab, model }) {
    const before = model.requests.length
    const isPro = model.requests.at(-1).model.includes('pro')
    await tab.choose(0, 'Retry with…', isPro ? /flash/i : /pro/i)
    await tab.page.getByText('2/2').waitFor()
    const sent = () => model.requests.slice(before).map(request => [request.model.includes('pro'), request.prompts])
    await expect('To the Pro model, and the prompts', sent, [[!isPro, ['say-first']]])
  },

  async 'A version can be named, and another tab is told'({ tab, context, dsh }) {
    const other = await openPage(context, dsh)
    try {
      await other.sidebarRow('say-first').click()
      for (const each of [other, tab]) await each.showTab('Versions')
      await other.versions.nth(1).waitFor()
      await tab.button('Name version', tab.versions.first()).click()
      await tab.page.getByRole('textbox', { name: 'Version name' }).fill('Named')
      await tab.page.keyboard.press('Enter')
      await tab.versions.getByText('Named').waitFor()
      await expect('Names in the other tab', () => other.versions.getByText('Named').count(), 1)
    } finally {
      await other.page.close()
    }
  },

  async 'A version can be hidden, and all can be exported'({ tab }) {
    const { page, button, versions } = tab
    await tab.showTab('Versions')
    await button('Hide version', versions.first()).click()
    await page.getByText('2/2').waitFor({ state: 'hidden' })
    await button('Export').click()
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('menuitem', { name: 'All versions as JSON' }).click(),
    ])
    const exported = JSON.parse(await readFile(await download.path(), 'utf8')).versions
    await expect('Hidden in the export', () => exported.map(({ messages }) => messages[0].hidden === true), [
      true,
      false,
    ])
    await tab.showTab('Chat')
  },
}
