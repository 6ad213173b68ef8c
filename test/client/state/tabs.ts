// Tabs with the real state on fake pages, which talk to the real host half on the fake DSH.
import { createRoot } from 'solid-js'
import { afterEach, expect, onTestFinished, vi } from 'vitest'
import { createState } from '../../../src/client/state/index.ts'
import { isAttachment } from '../../../src/core/log/content.ts'
import { FakeBrowser } from '../../fakes/page-storage.ts'
import { createFakePage } from '../../fakes/page.ts'
import { useFakeWorld } from '../../fakes/plugin.ts'
import { until } from '../../harness/sessions.ts'

export const dropAnswer = send => send().then(() => Promise.reject(new Error('dropped')))

/** Makes the waits that are set from now on, for a retry or a slow send, a hundred times shorter. */
export function hurry() {
  const { setTimeout } = globalThis
  const spy = vi
    .spyOn(globalThis, 'setTimeout')
    .mockImplementation((run, ms, ...rest) => setTimeout(run, ms <= 2000 ? ms / 100 : ms, ...rest))
  onTestFinished(() => spy.mockRestore())
}

export function useTabs() {
  const { world, faults } = useFakeWorld()
  const opened = []

  afterEach(() => {
    for (const tab of opened) tab.close()
    expect(opened.splice(0).flatMap(tab => tab.page.crashes)).toEqual([])
  })

  /** Without a session, it opens on whatever its browser showed last. `routes` are as for `tab.route`. */
  async function open(sessionId, { browser = new FakeBrowser(), id = crypto.randomUUID(), routes = {} } = {}) {
    browser.selection = sessionId ?? browser.selection
    const asked = []
    let isClosed = false

    async function call(method, request) {
      const never = new Promise(() => {})
      if (isClosed) return never
      asked.push(method)
      const send = () => world.call(method, request)
      const answer = (routes[method] ?? routes['*'] ?? (go => go()))(send, request)
      return answer.finally(() => isClosed && never)
    }

    const { state, dispose } = createRoot(dispose => {
      const page = createFakePage(world.dsh, browser, call)
      return { state: createState(page, browser.savedFor(id), Promise.resolve()), dispose }
    })
    const { page, editing, navigation, conversation } = state
    const typed = async index => (await world.sessions.typed(page.shown())).at(index)

    const tab = {
      ...state,
      browser,
      asked,
      /** Handles the requests for a method, or for '*', with `(send, request) => answer`. Undefined ends that. */
      route: (method, handler) => void (routes[method] = handler),

      /** Holds the requests for a method back, until the result is called. */
      delay(method) {
        const gate = Promise.withResolvers()
        tab.route(method, send => gate.promise.then(send))
        return gate.resolve
      },

      /** Lets the host answer the next request for a method, and runs `meanwhile` before the tab gets that answer. */
      beforeAnswer: (method, meanwhile) =>
        tab.route(method, send => {
          tab.route(method, undefined)
          return send().finally(meanwhile)
        }),

      type: page.user.type,
      composerText: () => page.composer(page.shown()).text(),
      told: () => state.notices.shown().map(notice => notice.key),
      draftText: () => editing.editor()?.draft().changes.text,
      error: () => editing.editor()?.error()?.code,
      hasDraft: async index => editing.hasDraft(page.shown(), (await typed(index)).id),

      /** Resolves once it has come to rest on a session whose last message is `text`, and gives that session. */
      restsOn: text =>
        until(async () => {
          const shown = page.shown()
          const isThere = shown && (await typed(-1))?.text === text && page.shown() === shown
          return isThere && conversation.holds(shown) && !navigation.move() && !state.sending.in(shown) && shown
        }, 10_000),

      async openEditor(index, text) {
        editing.open(page.shown(), (await typed(index)).id)
        if (text !== undefined) editing.editor().change({ text })
      },

      /** Sends the open editor. The user has seen the plan, unless `shown` says what they saw. */
      async send(shown) {
        const editor = editing.editor()
        const messages = await world.sessions.typed(editor.sessionId)
        const { id, seq, content } = messages.find(message => message.id === editor.messageId)
        const plan = await world.call('plan', { sessionId: editor.sessionId, seq })
        editor.send(
          { id, seq, attachments: content.filter(isAttachment) },
          shown ?? plan.value.work.map(work => work.id),
        )
      },

      async edit(index, text) {
        await tab.openEditor(index, text)
        await tab.send()
      },

      retry: async index => editing.retry({ sessionId: page.shown(), seq: (await typed(index)).seq }),

      /** Asks for the version of a message that has this text. */
      choose(text) {
        const versions = conversation.treeOf(page.shown()).versions.values()
        navigation.choose(page.shown(), { messageId: versions.find(each => each.excerpt === text).id, focus: 'next' })
      },

      close() {
        isClosed = true
        dispose()
      },

      reload() {
        browser.selection = page.shown() ?? browser.selection
        tab.close()
        return open(undefined, { browser, id })
      },
    }
    opened.push(tab)
    await Promise.all([state.settings.refresh(() => true), state.loaded])
    await page.user.click(browser.selection)
    await until(() => !page.shown() || routes.conversation || conversation.holds(page.shown()))
    return tab
  }

  /** A conversation whose first message has these versions. `ids` has their sessions by text, and the last is the head. */
  async function versions(first, ...later) {
    const conversation = await world.sessions.create(first)
    const ids = { [first]: conversation.id }
    for (const text of later) ids[text] = (await world.editAndArrive(Object.values(ids).at(-1), 0, text)).id
    return { conversation, ids }
  }

  const rows = async conversation => (await world.sessions.rows(conversation)).visible

  return { world, faults, open, versions, rows }
}
