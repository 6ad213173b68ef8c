/** What `work` gives, or undefined if the time runs out or the signal aborts first. The work itself goes on. */
export function within<Value>(ms: number, work: Promise<Value>, signal?: AbortSignal): Promise<Value | undefined> {
  const { promise, resolve, reject } = Promise.withResolvers<Value | undefined>()
  const giveUp = (): void => resolve(undefined)
  const timer = setTimeout(giveUp, signal?.aborted ? 0 : ms)
  signal?.addEventListener('abort', giveUp)
  work.then(resolve, reject)
  return promise.finally(() => {
    clearTimeout(timer)
    signal?.removeEventListener('abort', giveUp)
  })
}
