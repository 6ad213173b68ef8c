// Lets one operation at a time work on a conversation.
import { Mutex } from 'async-mutex'
import type { Plugin } from './plugin.ts'
import { report } from './refusal.ts'
import { settle } from './settle.ts'

export class Locks {
  readonly #plugin: Plugin
  /** By conversation, while one is held or waited for. */
  readonly #locks = new Map<string, Mutex>()

  constructor(plugin: Plugin) {
    this.#plugin = plugin
  }

  /** Runs `work` alone in a session's conversation, after settling any edit that was left pending there. */
  async hold<Value>(sessionId: string, work: () => Value | Promise<Value>): Promise<Value> {
    const { store } = this.#plugin
    // A branch that is still pending belongs to the conversation of its source.
    const root = store.lineage.rootOf(store.unfinishedRecord(sessionId)?.source ?? sessionId)
    const lock = this.#locks.get(root) ?? new Mutex()
    this.#locks.set(root, lock)
    const release = await lock.acquire()
    try {
      for (const record of store.unfinishedIn(root)) {
        if (record.state === 'pending') await settle(this.#plugin, record).catch(report)
      }
      return await work()
    } finally {
      release()
      if (!lock.isLocked()) this.#locks.delete(root)
    }
  }

  /** Resolves when what is under way has ended, so that a config reload cuts no edit short. */
  async drain(): Promise<void> {
    while (this.#locks.size > 0) await Promise.all([...this.#locks.values()].map(lock => lock.waitForUnlock()))
  }
}
