// Following and awaiting DSH's stores.
import { createSignal, onCleanup, type Accessor } from 'solid-js'
import type { Store } from './services.ts'

/** How long DSH is given for something that normally takes a moment. */
export const WAIT_MS = 15_000
export const MOMENT_MS = 100

/** A signal that follows part of a store, until the calling scope ends. */
export function follow<Snapshot, Value>(
  store: Store<Snapshot>,
  select: (snapshot: Snapshot) => Value,
): Accessor<Value> {
  const [value, setValue] = createSignal(select(store.getSnapshot()))
  onCleanup(store.subscribe(() => setValue(() => select(store.getSnapshot()))))
  return value
}

/** The reply to a request and the update of DSH's lists come over different connections, in either order. */
export function holdsWithin<Snapshot>(
  ms: number,
  store: Store<Snapshot>,
  holds: (snapshot: Snapshot) => unknown,
): Promise<boolean> {
  return new Promise(resolve => {
    if (holds(store.getSnapshot())) return resolve(true)
    const end = (held: boolean): void => (unsubscribe(), resolve(held))
    const unsubscribe = store.subscribe(() => holds(store.getSnapshot()) && end(true))
    setTimeout(end, ms, false)
  })
}
