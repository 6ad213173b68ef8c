// DSH generates a title only for a session that it began itself.
import { namesModel } from '../../../core/log/log.ts'
import { titleOf } from '../../../core/log/settings.ts'
import { report } from '../../report.ts'
import type { Line } from '../line.ts'
import type { Agent, Context } from '../services.ts'

/** If a branch has none yet. It waits for the first request, whose model is the one that DSH asks for the title. */
export function generateTitle(root: Context, line: Line, agent: Agent): void {
  async function generate(): Promise<void> {
    const title = titleOf((await line.read(agent.id))?.events ?? [])
    if (!title || title.isPlaceholder) await root.get('sessionTitle')?.refresh(agent.session)
  }
  const stopListening = root.on('session/event', (session, event) => {
    if (session !== agent.session || !namesModel(event)) return
    stopListening()
    generate().catch(report)
  })
  agent.whenIdle().then(stopListening, stopListening)
}
