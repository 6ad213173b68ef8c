import { createComputed, createSignal, onCleanup, untrack, type Accessor } from 'solid-js'

/**
 * The latest result of a request that is repeated when its input changes; a rejection is thrown at whoever reads it.
 * Solid's `createResource` does this too, but brings 5 kB of Suspense into the bundle.
 */
export function createLatest<Input, Value>(
  input: Accessor<Input>,
  request: (input: Input) => Promise<Value>,
): Accessor<Value | undefined> {
  const [read, setRead] = createSignal<() => Value | undefined>(() => undefined)
  createComputed(() => {
    let stale = false
    onCleanup(() => (stale = true))
    const value = input()
    untrack(() => request(value)).then(
      result => stale || setRead(() => () => result),
      (error: unknown) =>
        setRead(() => () => {
          throw error
        }),
    )
  })
  return () => read()()
}
