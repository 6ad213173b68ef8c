// What stays on the heap after a garbage collection.
import { editByService, forkAndPrompt } from '../actions.ts'
import { withLab } from '../lab.ts'
import { interleave, number } from '../report.ts'
import { hasBubble } from '../stopwatch.ts'

const WARM_UP = 40
const ROUNDS = 200
const FLAT = 1.05

const megabytes = bytes => `${(bytes / 1e6).toFixed(1)} MB`

/** Runs in the page, so that the driver holds on to no element. */
async function openAndSwitch(rounds) {
  const button = name => window.shown(`button[aria-label="${name}"]`).at(-1)
  async function until(holds) {
    while (!holds()) await window.frame()
  }
  for (let round = 0; round < rounds; round++) {
    button('Edit message').click()
    await until(() => window.shown('.ce-editor select:enabled')[0])
    document.activeElement.dispatchEvent(new KeyboardEvent('keydown', { key: 'Escape', bubbles: true }))
    const arrow = button(round % 2 ? 'Next version' : 'Previous version')
    arrow.click()
    await until(() => !arrow.isConnected && document.activeElement.closest('.ce-arrows'))
  }
}

async function inBrowser({ report }, lab) {
  const conversation = await lab.conversation('mixed', 5)
  const { sessionId, text } = await editByService(lab, conversation)
  const tab = await lab.open(sessionId)
  await tab.page.waitForFunction(hasBubble, text)
  async function after(rounds) {
    await tab.page.evaluate(openAndSwitch, rounds)
    await tab.settle()
    // Elements go in the collection after the one that frees their wrappers.
    for (let pass = 0; pass < 3; pass++) await tab.devtools.send('HeapProfiler.collectGarbage')
    return {
      ...(await tab.devtools.send('Runtime.getHeapUsage')),
      ...(await tab.devtools.send('Memory.getDOMCounters')),
    }
  }
  const [before, now, later] = [await after(WARM_UP), await after(ROUNDS), await after(ROUNDS)]
  const when = `after ${ROUNDS} editor opens and switches`
  report.ratio(`Browser heap ${when}`, now.usedSize, before.usedSize, 'before', FLAT, megabytes)
  report.ratio(`Browser heap after ${ROUNDS} more`, later.usedSize, now.usedSize, 'before', FLAT, megabytes)
  report.ratio(`DOM nodes ${when}`, now.nodes, before.nodes, 'before', FLAT, number)
  report.ratio(`Listeners ${when}`, now.jsEventListeners, before.jsEventListeners, 'before', FLAT, number)
}

async function inHost({ report, runs }, lab) {
  const conversation = await lab.conversation('mixed', 200)
  async function growth(act) {
    const before = await lab.probe('heap')
    await act(lab, conversation)
    return (await lab.probe('heap')) - before
  }
  const { edit, baseline } = await interleave(
    runs,
    async () => ({ edit: await growth(editByService) }),
    async () => ({ baseline: await growth(forkAndPrompt) }),
  )
  report.ratio('Host heap per edit, 200 mixed turns', edit, baseline, 'the baseline', 1, megabytes)
}

export async function memory(options) {
  await withLab(lab => inBrowser(options, lab))
  await withLab(lab => inHost(options, lab))
}
