// Lets one piece of work at a time run for each key.
import { Mutex } from 'async-mutex'

export class Locks {
  /** Those that are held or waited for. */
  readonly #locks = new Map<string, Mutex>()

  async hold<Value>(key: string, work: () => Promise<Value>): Promise<Value> {
    const lock = this.#locks.get(key) ?? new Mutex()
    this.#locks.set(key, lock)
    const release = await lock.acquire()
    try {
      return await work()
    } finally {
      release()
      if (!lock.isLocked()) this.#locks.delete(key)
    }
  }

  /** Resolves when none is held. */
  async drain(): Promise<void> {
    while (this.#locks.size > 0) await Promise.all([...this.#locks.values()].map(lock => lock.waitForUnlock()))
  }
}
