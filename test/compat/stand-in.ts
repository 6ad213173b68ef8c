// A world on the stand-in for DSH 0.2, and what the tests on it share.
import { afterEach } from 'vitest'
import { tabWith } from '../harness/dsh-0.2/index.ts'
import { useWorld } from '../harness/world.ts'

const obstaclesIn = stillVisible => stillVisible.map(({ obstacle }) => obstacle)

export function useStandIn() {
  const world = useWorld({ line: '0.2' })
  /** Calls one of the controls in test/harness/dsh-0.2/host.ts. */
  const dsh02 = (control, payload) => world.dsh.call('/stand-in', control, payload)
  afterEach(() => dsh02('set', {}))

  /** Edits and archives as the editor does. Gives the new session, and what kept any other in the sidebar. */
  async function revise(from, index, text, extra) {
    const { id, stillVisible } = await world.editAndArrive(from, index, text, extra)
    await world.sessions.idle(id)
    return { id, obstacles: obstaclesIn(stillVisible) }
  }

  const switchTo = async (sessionId, from) => obstaclesIn((await world.switchTo(sessionId, from)).stillVisible)

  return {
    world,
    dsh02,
    revise,
    switchTo,
    visible: async conversation => (await world.sessions.rows(conversation)).visible.toSorted(),
    openWith: (sessionId, settings) => world.open(sessionId, tabWith(world.dsh, settings)),
  }
}
