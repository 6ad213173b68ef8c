// Tells the worker what the agents do. It never fails a tool, and never holds one up beyond the deadline.
import type { Activity, ToolCall, ToolListener, ToolWatcher } from '../dsh/port.ts'
import type { Remote, Thread } from './thread.ts'
import { within } from '../within.ts'
import type { Occasion } from './worker/recording.ts'

const BACKGROUND_POLL_MS = 500

export interface RecorderNeeds {
  conversationOf(sessionId: string): string
  /** Something that a session did could not be recorded. */
  onFailure(sessionId: string, error: unknown): void
  onFull(): void
}

export class Recorder implements ToolListener {
  readonly #thread: Thread
  readonly #deadlineMs: number
  readonly #needs: RecorderNeeds
  readonly #polls = new Set<NodeJS.Timeout>()
  #calls = 0
  #closed = false

  constructor(thread: Thread, deadlineMs: number, needs: RecorderNeeds) {
    this.#thread = thread
    this.#deadlineMs = deadlineMs
    this.#needs = needs
  }

  onMessage(activity: Activity): void {
    void this.#send(activity, (remote, occasion) => remote.note('message', occasion))
  }

  onFailure(sessionId: string, error: unknown): void {
    this.#needs.onFailure(sessionId, error)
  }

  async onCall(call: ToolCall): Promise<ToolWatcher | undefined> {
    const { effect } = call
    if (effect === 'none') return void this.#send(call, (remote, occasion) => remote.note('read', occasion))
    const id = ++this.#calls
    const waitFor = async (work: Promise<void>): Promise<void> => {
      const isInTime = await within(
        this.#deadlineMs,
        work.then(() => true),
        call.signal,
      )
      if (!isInTime) void this.#send(call, remote => remote.overdue(id))
    }
    const begun = this.#send(call, (remote, occasion) => remote.begin(id, effect, occasion))
    if (effect === 'command') await waitFor(begun)

    return {
      beforeWrite: path => {
        const askedAt = Date.now()
        return waitFor(this.#send(call, remote => remote.intend(id, path, askedAt)))
      },
      end: (failed, stillRuns) => {
        const end = { endedAt: Date.now(), failed, lingers: stillRuns !== undefined }
        void this.#send(call, async remote => {
          if (await remote.end(id, end)) this.#needs.onFull()
        })
        if (stillRuns) this.#whenOver(stillRuns, () => void this.#send(call, remote => remote.release(id)))
      },
    }
  }

  close(): void {
    this.#closed = true
    this.#polls.forEach(clearInterval)
  }

  /** Every request first awaits the same promise, so a session's requests keep their order. */
  async #send(activity: Activity, request: (remote: Remote, occasion: Occasion) => Promise<void>): Promise<void> {
    const { sessionId, id: key, folder } = activity
    try {
      const isLocal = await activity.isLocal
      const conversation = this.#needs.conversationOf(sessionId)
      await request(this.#thread.remote, { sessionId, conversation, key, folder, isLocal })
    } catch (error) {
      // A call that outlasts the plugin stays open in the journal, where it shows as a gap.
      if (!this.#closed) this.#needs.onFailure(sessionId, error)
    }
  }

  /** DSH has no one event for the end of a job, a terminal and an external sub-agent. */
  #whenOver(stillRuns: () => boolean, then: () => void): void {
    const poll = setInterval(() => {
      if (stillRuns()) return
      clearInterval(poll)
      this.#polls.delete(poll)
      then()
    }, BACKGROUND_POLL_MS).unref()
    this.#polls.add(poll)
  }
}
