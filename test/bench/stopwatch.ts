// Times in the page, from the user's key or click to the first painted frame that shows the result.

/** Runs in the page. What it puts on `window` is there for the conditions to use. */
function install() {
  const shown = selector => [...document.querySelectorAll(selector)].filter(element => element.checkVisibility())
  const painted = () =>
    new Promise(resolve => {
      const { port1, port2 } = new MessageChannel()
      port1.onmessage = () => resolve(performance.now())
      port2.postMessage(null)
    })
  const frame = () => new Promise(requestAnimationFrame)

  window.shown = shown
  window.frame = frame
  /** The user row that shows a text, as opposed to an editor that holds it. */
  window.bubble = text =>
    shown('[data-chat-flow-kind=user]').findLast(row => !row.querySelector('form') && row.textContent.includes(text))

  window.startStopwatch = async (condition, argument) => {
    const listening = new AbortController()
    const { timeStamp: start } = await new Promise(resolve => {
      for (const type of ['click', 'keydown'])
        addEventListener(type, resolve, { capture: true, signal: listening.signal })
    })
    listening.abort()
    return window.timeUntil(start, condition, argument)
  }

  window.timeUntil = async (start, condition, argument) => {
    for (let frames = 1; performance.now() - start < 120_000; frames++) {
      await frame()
      if (condition(argument)) return { at: performance.timeOrigin + start, ms: (await painted()) - start, frames }
    }
    throw new Error(`Never held: ${condition}`)
  }

  /** Until ten frames in a row come on time. */
  window.settle = async () => {
    for (let calm = 0, last = await frame(); calm < 10;) {
      const now = await frame()
      calm = now - last < 40 ? calm + 1 : 0
      last = now
    }
  }
}

/** Adds the stopwatch to a tab of the test harness. */
export async function equip(tab) {
  const { page } = tab
  page.setDefaultTimeout(60_000)
  await page.addInitScript(install)
  await page.evaluate(install)
  const settle = () => page.evaluate(() => window.settle())

  /** `condition` runs in the page. Gives `{ at, ms, frames }`. */
  async function time(act, condition, argument) {
    await settle()
    const holds = `(${condition})(${JSON.stringify(argument)})`
    if (await page.evaluate(`Boolean(${holds})`)) throw new Error(`Held before the action: ${condition}`)
    await page.evaluate(`void (window.lap = startStopwatch(${condition}, ${JSON.stringify(argument)}))`)
    await act()
    return page.evaluate(() => window.lap)
  }

  return {
    ...tab,
    settle,
    time,

    async timeClick(locator, condition, argument) {
      await locator.hover()
      return time(() => locator.click(), condition, argument)
    },

    timeKey: (key, condition, argument) => time(() => page.keyboard.press(key), condition, argument),

    /** Resolves when the plugin has archived the version that the tab leaves. Call it before the action. */
    arrival: () => page.waitForResponse('**/chat-edit/arrived'),

    devtools: await page.context().newCDPSession(page),

    sidebarRow: title => page.getByRole('treeitem').getByText(title, { exact: true }),

    /** Shows a session that has the message `text`. */
    async go(sessionId, text) {
      const opens = id => {
        const [sessions, workspaces] = ['sessions', 'workspaces'].map(name => window.dshContext.get(name))
        const listed = sessions.list.getSnapshot().byId[id]
        if (!listed || workspaces.list.getSnapshot().archivedSessionIds.includes(id)) return false
        sessions.open(id)
        return true
      }
      await page.waitForFunction(opens, sessionId)
      await page.waitForFunction(hasBubble, text)
      await settle()
    },
  }
}

export const hasBubble = text => Boolean(window.bubble(text))

export const isShown = selector => window.shown(selector).length > 0

export const isGone = selector => window.shown(selector).length === 0

export const editorHasFocus = () => document.activeElement?.ariaLabel === 'Edited message'
