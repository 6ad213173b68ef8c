// What the plugin costs someone who edits nothing: two DSHs side by side, one without it.
import { newPrompt } from '../actions.ts'
import { withLab } from '../lab.ts'
import { number, sideBySide } from '../report.ts'
import { hasBubble } from '../stopwatch.ts'

const CHUNK_INTERVAL_MS = 4
const SMALL_REQUEST_BYTES = 4000

async function prepare(lab) {
  const long = await lab.conversation('mixed', 200)
  const short = await lab.conversation('mixed', 5)
  const tab = await lab.open(short.id)
  await tab.devtools.send('Performance.enable', { timeDomain: 'threadTicks' })
  return { lab, tab, long, short }
}

/** A reload first, so that the browser has not seen the long chat. */
async function leave({ tab, short }) {
  await tab.go(short.id, short.last)
  await tab.page.reload()
  await tab.page.waitForFunction(hasBubble, short.last)
}

const openLongChat = async ({ tab, long }) => (await tab.timeClick(tab.sidebarRow(long.title), hasBubble, long.last)).ms

/** Sends a prompt in the long chat. Gives how much `read` grows while the reply streams. */
async function whileStreaming({ lab, tab, long }, text, read) {
  await lab.sessions.prompt(long.id, text)
  await lab.request(text)
  await tab.page.waitForFunction(hasBubble, text)
  await tab.settle()
  const before = await read()
  await lab.finish(long.id)
  await tab.page.waitForFunction(
    () => window.shown('[data-chat-flow-kind]').at(-1).dataset.chatFlowKind === 'turn-tail',
    null,
    { polling: 50 },
  )
  return (await read()) - before
}

/** The time that the page's main thread has worked. A paced reply takes as long with the plugin as without. */
async function busyTime({ tab }) {
  const { metrics } = await tab.devtools.send('Performance.getMetrics')
  return metrics.find(({ name }) => name === 'TaskDuration').value * 1000
}

/** Gives a function that tells how often the plugin's functions have been called, in the browser and the host. */
async function countCalls({ lab, tab }) {
  const halves = [
    { script: 'dsh-chat-edit/client.js', send: (method, params) => tab.devtools.send(method, params) },
    { script: '/dist/', send: (method, params) => lab.probe('inspect', { method, params }) },
  ]
  for (const { send } of halves) {
    await send('Profiler.enable')
    await send('Profiler.startPreciseCoverage', { callCount: true })
  }
  let calls = 0
  return async () => {
    for (const { script, send } of halves) {
      const { result } = await send('Profiler.takePreciseCoverage')
      const ours = result.filter(({ url }) => url.includes(script) && !url.includes('node_modules'))
      for (const { ranges } of ours.flatMap(({ functions }) => functions)) calls += ranges[0].count
    }
    return calls
  }
}

/** The size of each reply that the plugin fetches during `act`. */
async function requestsDuring({ tab }, act) {
  const bodies = []
  const collect = response => response.url().includes('/chat-edit/') && bodies.push(response.body())
  tab.page.on('response', collect)
  await act()
  await tab.settle()
  tab.page.off('response', collect)
  return (await Promise.all(bodies)).map(({ length }) => length)
}

async function compare({ report, runs }, ours, bare) {
  // A difference of 5% needs more runs to show.
  const both = async measure =>
    (await sideBySide(2 * runs, [ours, bare], async side => ({ ms: await measure(side) }))).ms
  const opening = await both(side => leave(side).then(() => openLongChat(side)))
  report.ratio('Opening a chat of 200 mixed turns', ...opening, 'DSH alone', 1.05)

  for (const { lab } of [ours, bare]) await lab.probe('pace', { ms: CHUNK_INTERVAL_MS })
  const streaming = await both(side => whileStreaming(side, newPrompt(), () => busyTime(side)))
  report.ratio("The page's work while a reply streams", ...streaming, 'DSH alone', 1.05)

  await leave(ours)
  const onOpening = await requestsDuring(ours, () => openLongChat(ours))
  const oneSmall = onOpening.length === 1 && onOpening[0] < SMALL_REQUEST_BYTES
  report.goal(
    'Requests on opening a chat',
    `${onOpening.length} (${onOpening.map(number).join(', ')} bytes)`,
    'one, small',
    oneSmall,
  )
  const { length } = await requestsDuring(ours, () => whileStreaming(ours, newPrompt(), () => 0))
  report.goal('Requests for a message and its reply', `${length}`, 'none', length === 0)

  const calls = await countCalls(ours)
  const few = await whileStreaming(ours, 'Briefly. [silent]', calls)
  const many = await whileStreaming(ours, newPrompt(), calls)
  const measured = `${number(many)} calls for 400 chunks, ${number(few)} for 7`
  // The end of any reply draws its buttons, so no calls at all would mean that the counting failed.
  report.goal("The plugin's work per chunk", measured, 'none', few > 0 && many <= 1.01 * few)
}

export const overhead = options =>
  withLab(ours => withLab(async bare => compare(options, await prepare(ours), await prepare(bare)), { plugin: false }))
