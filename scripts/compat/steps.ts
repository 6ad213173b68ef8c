// What the parts have in common. A part throws if it does not hold, and may give a line to print.
import { setTimeout as delay } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import { until } from '../../test/harness/sessions.ts'

/** A part throws this for what the host, or its config, lacks by design. */
export class Skip extends Error {}

export function skipIf(lacks, reason) {
  if (lacks) throw new Skip(reason)
}

export const needTools = ({ model }, ...tools) =>
  tools.forEach(tool => skipIf(!model.requests[0].tools.includes(tool), `This DSH gives its model no "${tool}" tool.`))

export async function expect(what, read, wanted) {
  let found
  await until(async () => isDeepStrictEqual((found = await read()), wanted), 10_000).catch(() => {
    throw new Error(`${what}: expected ${JSON.stringify(wanted)}, found ${JSON.stringify(found)}`)
  })
}

export async function start({ dsh, flags }) {
  const timeout = delay(90_000, 'late', { ref: false })
  if ((await Promise.race([dsh.start(...flags), timeout])) === 'late')
    throw new Error(`DSH printed no URL in 90 s:\n${dsh.output}`)
}

/** Sends the open editor with `text`, and gives the model's last request once it has replied. */
export async function send({ tab, model }, text) {
  await tab.textbox.fill(text)
  await tab.textbox.press('Enter')
  await tab.reply(text).or(tab.editor.getByRole('alert')).first().waitFor()
  if (await tab.editor.isVisible()) throw new Error('The edit was refused.')
  return model.requests.at(-1)
}

export async function edit(run, message, text) {
  await run.tab.openEditor(message)
  return send(run, text)
}
