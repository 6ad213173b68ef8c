// Starts a real DSH in a scratch home, with the plugin installed and a conversation to edit.
import { once } from 'node:events'
import { createDsh, projectRoot } from '../test/harness/dsh.ts'
import { sessionsOf } from '../test/harness/sessions.ts'
import { startStubModel } from '../test/harness/stub-model.ts'
import { offlineAgent, PROMPTS, TITLE, writeProject } from './sample.ts'

const stub = process.env.DEEPSEEK_API_KEY ? undefined : await startStubModel({ callsFor: offlineAgent })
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
  const path = await writeProject(dsh.workspace)
  const { workspace } = await dsh.api('workspace.create', { path })
  const { sessionId: id } = await dsh.api('session.create', { workspaceId: workspace.workspaceId })
  for (const prompt of PROMPTS) await sessionsOf(dsh).say(id, prompt)
  await dsh.api('session.rename', { sessionId: id, title: TITLE })
  console.log(`\nOpen ${dsh.url}\nChoose "${TITLE}" in the sidebar, then the pencil under a message.`)
  console.log(`The agent has changed files in ${path}.`)
  console.log('Change "Halve" to "Double", turn on "Restore files" and send: its changes are taken back first.')
  console.log('Ctrl+C stops DSH and deletes the scratch home.')
  await interrupted
} finally {
  await dsh.remove()
  stub?.close()
}
