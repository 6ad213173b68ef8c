// What a user does, timed. Each action leaves the host idle.
import { hasBubble, isShown } from './stopwatch.ts'

let count = 0

/** A prompt whose reply waits, so that its streaming is no part of the time to send. */
export const newPrompt = () => `Prompt ${++count}. [silent] [long]`

/** Runs in the page: notes where the bubble is in each frame, from the first that shows it. */
function sampleFrames(text) {
  const tops = (window.tops = [])
  requestAnimationFrame(function sample() {
    const box = window.bubble(text)?.getBoundingClientRect()
    const top = box && box.bottom > 0 && box.top < innerHeight ? box.top : null
    if (top !== null || tops.length > 0) tops.push(top)
    if (window.tops === tops) requestAnimationFrame(sample)
  })
}

/** Edits the conversation's target in the editor. The tab ends on the new version. */
export async function editInBrowser(lab, tab, { target, last }) {
  const text = newPrompt()
  await tab.openEditor(target.text)
  await tab.textbox.fill(text)
  await tab.page.evaluate(sampleFrames, text)
  const arrival = tab.arrival()
  const replaced = ([edited, later]) => window.bubble(edited) && !window.bubble(later)
  const { at, ms } = await tab.timeKey('Enter', replaced, [text, last])
  const request = await lab.request(text)
  const marks = await lab.probe('marks')
  await arrival
  await tab.settle()
  const tops = await tab.page.evaluate(() => [window.tops, (window.tops = undefined)][0])
  await lab.finish(request.sessionId)

  const seen = tops.filter(top => top !== null)
  return {
    toRequest: request.at - at,
    toBubble: ms,
    preparing: marks.creating - at,
    creating: marks.created - marks.creating,
    storing: marks.running - marks.created,
    firstStep: request.at - marks.running,
    blankFrames: tops.length - seen.length,
    jump: Math.max(...seen) - Math.min(...seen),
  }
}

export async function plainSend(lab, tab) {
  const text = newPrompt()
  await tab.composer.fill(text)
  const { at, ms } = await tab.timeKey('Enter', hasBubble, text)
  const request = await lab.request(text)
  await lab.finish(request.sessionId)
  return { toRequest: request.at - at, toBubble: ms }
}

/** The baseline: DSH's own fork at the same cut, then a prompt. No browser has to open the copy. */
export async function forkAndPrompt(lab, { id, before }) {
  const text = newPrompt()
  const at = performance.timeOrigin + performance.now()
  const { sessionId } = await lab.dsh.api('session.fork', { sessionId: id, atSeq: before.seq })
  await lab.sessions.prompt(sessionId, text)
  const request = await lab.request(text)
  await lab.finish(sessionId)
  return { sessionId, text, toRequest: request.at - at }
}

/** Edits the conversation's target through the `chatEdit` service. */
export async function editByService(lab, { id, target }, options) {
  const text = newPrompt()
  const { ms, sessionId } = await lab.service('edit', { sessionId: id, seq: target.seq, text, ...options })
  await lab.request(text)
  await lab.finish(sessionId)
  return { ms, sessionId, text }
}

/** Clicks an arrow, and times it until the version with the message `text` is painted. */
export async function switchVersion(tab, arrow, text) {
  const arrival = tab.arrival()
  const { ms } = await tab.timeClick(tab.button(arrow), hasBubble, text)
  await arrival
  return ms
}

export async function openVersionsTab(tab) {
  const { ms } = await tab.timeClick(tab.page.getByRole('tab', { name: 'Versions' }), isShown, '.ce-tree')
  return ms
}

export const openChatTab = tab => tab.page.getByRole('tab').first().click()

/** Until the archived originals are listed. */
export async function openSettings(tab) {
  await tab.button('Settings').click()
  const { ms } = await tab.timeClick(tab.button('Edit & Resend'), isShown, '.ce-settings li')
  return ms
}

/** Shows the original again. An edit of a version would be quicker, since its chunks are already merged. */
export async function returnTo(lab, tab, { id, last }) {
  await lab.service('unarchive', id)
  await tab.go(id, last)
}
