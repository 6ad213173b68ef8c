// Starts a real DSH in a scratch home, with the plugin installed and a conversation to edit.
import { once } from 'node:events'
import { createDsh, projectRoot } from '../test/harness/dsh.ts'
import { sessionsOf } from '../test/harness/sessions.ts'
import { startStubModel } from '../test/harness/stub-model.ts'

const TITLE = 'Sample: edit any message'
const PROMPTS = ['Suggest a name for a bakery. Answer in one line.', 'Now write a one-line slogan for it.']

const stub = process.env.DEEPSEEK_API_KEY ? undefined : await startStubModel()
const dsh = await createDsh({ modelUrl: stub?.url })
const interrupted = Promise.race(['SIGINT', 'SIGTERM', 'SIGHUP'].map(signal => once(process, signal)))

try {
  console.log(
    stub
      ? 'No DEEPSEEK_API_KEY: replies come from an offline stub.'
      : 'Using the real model, with your DEEPSEEK_API_KEY.',
  )
  console.log(`Installing the plugin into a scratch DSH home: ${dsh.home}`)
  await dsh.plugin('add', projectRoot)
  await dsh.writePatch([])
  await dsh.start()
  console.log('Writing a sample conversation')
  const { id } = await sessionsOf(dsh).create(...PROMPTS)
  await dsh.api('session.rename', { sessionId: id, title: TITLE })
  console.log(`\nOpen ${dsh.url}\nChoose "${TITLE}" in the sidebar, then the pencil under a message.`)
  console.log('Ctrl+C stops DSH and deletes the scratch home.')
  await interrupted
} finally {
  await dsh.remove()
  stub?.close()
}
