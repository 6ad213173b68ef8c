// Takes an idle session out of memory on DSH 0.1. It is then as after a restart: listed, and loaded again on use.
import type { Context } from '../services.ts'

const EFFECT = Symbol.for('cordis.effect')
const FILTER = Symbol.for('cordis.filter')

type Disposer = (() => Promise<void>) & { [EFFECT]?: { label: string } }

interface Fiber {
  name: string
  _disposables: Iterable<Disposer>
}

interface Cordis {
  fiber: Fiber
  registry: { values(): Iterable<{ fibers: Iterable<Fiber> }> }
}

/** Decides which listeners hear an event. */
interface Carrier {
  [FILTER](listener: Cordis): boolean
}

interface CordisEvents {
  'internal/dispatch'(mode: string, event: string, args: { id: string }[], carrier: Carrier): void
}

/** DSH keeps no handle on a session that it loads itself, but its teardown is an effect of whoever loaded it. */
function teardownOf({ fiber, registry }: Cordis, sessionId: string): Disposer | undefined {
  return [fiber, ...[...registry.values()].flatMap(({ fibers }) => [...fibers])]
    .flatMap(each => [...each._disposables])
    .find(dispose => dispose[EFFECT]?.label === `agentLoop.lifecycle(${sessionId})`)
}

export async function unload(context: Context, sessionId: string): Promise<void> {
  const root = context as Context<object, CordisEvents> & Cordis
  // A page takes this event for a deletion: it drops the session's row and title, and erases its composer's draft.
  const stopListening = root.on('internal/dispatch', (_, event, [session], carrier) => {
    if (event !== 'session/disposed' || session?.id !== sessionId) return
    const hears = carrier[FILTER].bind(carrier)
    carrier[FILTER] = listener => listener.fiber.name !== 'ApiProxyService' && hears(listener)
  })
  try {
    await teardownOf(root, sessionId)?.()
  } finally {
    stopListening()
  }
}
