// The worker, started when it is first needed, and again if it has died.
import { Worker } from 'node:worker_threads'
import { createBirpc, type BirpcReturn } from 'birpc'
import { reasonOf } from '../../core/failure.ts'
import { within } from '../within.ts'
import type { Notices, Requests } from './worker/requests.ts'
import type { Settings } from './worker/settings.ts'

/** A store that cannot be opened must not cost every tool call a new thread. */
const RESTART_AFTER_MS = 60_000
const CLOSE_TIMEOUT_MS = 10_000

export type Remote = BirpcReturn<Requests, Notices>

export class Thread {
  readonly #entry: URL
  readonly #settings: Settings
  readonly #notices: Notices
  #running: { worker: Worker; remote: Remote } | undefined
  #death: { at: number; reason: string } | undefined

  constructor(entry: URL, settings: Settings, notices: Notices) {
    this.#entry = entry
    this.#settings = settings
    this.#notices = notices
  }

  /** Throws while the worker cannot run. */
  get remote(): Remote {
    if (this.#death && Date.now() - this.#death.at < RESTART_AFTER_MS) throw new Error(this.#death.reason)
    return (this.#running ??= this.#start()).remote
  }

  get wasStarted(): boolean {
    return this.#running !== undefined || this.#death !== undefined
  }

  async close(): Promise<void> {
    const running = this.#running
    this.#death = { at: Infinity, reason: 'The plugin has been unloaded.' }
    // A disk that hangs must not keep DSH from reloading. What the worker leaves open is recovered as after a kill.
    if (running) await within(CLOSE_TIMEOUT_MS, running.remote.close()).catch(() => {})
    await running?.worker.terminate()
  }

  #start(): { worker: Worker; remote: Remote } {
    // DSH's own flags, such as its loaders, are not for this thread.
    const worker = new Worker(this.#entry, { workerData: this.#settings, execArgv: ['--no-warnings'] })
    const remote = createBirpc<Requests, Notices>(this.#notices, {
      post: message => worker.postMessage(message),
      on: listener => worker.on('message', listener),
      timeout: -1,
    })
    let hasWorked = false
    worker.once('message', () => (hasWorked = true))
    let reason = 'The thread that records files has stopped.'
    worker.on('error', error => (reason = reasonOf(error)))
    worker.on('exit', () => {
      // One that has worked is replaced at once, since it may have died in the middle of a restore.
      if (this.#death?.at !== Infinity) this.#death = { at: hasWorked ? 0 : Date.now(), reason }
      this.#running = undefined
      remote.$close(new Error(reason))
    })
    return { worker, remote }
  }
}
