// A session and its agent, in memory. It writes a log as DSH does, and answers as the stub model does.
import { textOf } from '../../src/core/log/content.ts'
import { setTimeout as delay } from 'node:timers/promises'
import { lastOf, typedMessages, type LogEvent, type Message, type ModelChoice } from '../../src/core/log/log.ts'

type Target = 'next-step' | 'next-turn'

export interface ModelRequest {
  sessionId: string
  prompts: string[]
  body: { model: string; reasoning_effort?: string }
  aborted: boolean
  /** The plugin's note, if one came with the prompt. */
  note?: string
}

export interface FakeJob {
  name: string
  since: number
  isRunning: boolean
}

/** What a session needs of the DSH around it. */
export interface Surroundings {
  requests: ModelRequest[]
  /** Resolves when the model is told to go on. */
  released(): Promise<void>
  beforeStep(session: FakeSession): Promise<void> | undefined
  /** Gives the text of a note to go before the prompt. */
  beforeTurn(session: FakeSession, arriving: Message[]): Promise<string | undefined> | undefined
  onStatus(session: FakeSession, status: 'wake' | 'idle'): void
}

const context = (text: string, plugin: string): Message => ({
  id: crypto.randomUUID(),
  role: 'user',
  content: [{ type: 'text', text }],
  source: { kind: 'plugin', plugin },
})

export class FakeSession {
  readonly id = `session-${crypto.randomUUID()}`
  readonly events: LogEvent[]
  readonly seedLength: number
  readonly inbox: Record<Target, Message[]> = { 'next-step': [], 'next-turn': [] }
  readonly jobs = new Map<string, FakeJob>()
  isGoalArmed = false
  folder: string | undefined
  model: ModelChoice
  isLoaded = true
  isUnreadable = false
  isSubagent = false
  /** Whether its folder is on another machine. */
  isRemote = false
  promptedAt = 0
  /** Resolves when no turn runs. */
  idle: Promise<void> = Promise.resolve()

  readonly #around: Surroundings
  #turn: { cancelled: PromiseWithResolvers<void>; isCancelled: boolean } | undefined

  constructor(around: Surroundings, folder: string | undefined, model: ModelChoice, seed: LogEvent[] = []) {
    this.#around = around
    this.folder = folder
    this.model = model
    this.events = seed
    this.seedLength = seed.length
  }

  get isRunning(): boolean {
    return this.#turn !== undefined
  }

  get waiting(): Message[] {
    return [...this.inbox['next-step'], ...this.inbox['next-turn']]
  }

  append(type: string, data: unknown): void {
    this.events.push({ type, data, seq: this.events.length, time: Date.now() } as LogEvent)
  }

  enqueue(target: Target, message: Message): void {
    this.append('agent/inbox/spliced', { target, start: this.inbox[target].length, inserted: [message] })
    this.inbox[target].push(message)
  }

  wake(): void {
    this.isLoaded = true
    if (!this.isRunning) this.idle = this.#runTurns()
  }

  cancel({ keepQueue }: { keepQueue: boolean }): void {
    if (!keepQueue) for (const target of ['next-step', 'next-turn'] as const) this.#take(target, Infinity, 'canceled')
    if (!this.#turn) return
    this.#turn.isCancelled = true
    this.#turn.cancelled.resolve()
  }

  /** As the end of its process does. A turn that was running writes nothing more. */
  unload(): void {
    this.#turn = undefined
    this.idle = Promise.resolve()
    this.isLoaded = false
    this.jobs.clear()
    this.isGoalArmed = false
  }

  /** Its notice wakes the session. */
  endJob(id: string): void {
    Object.assign(this.jobs.get(id) ?? {}, { isRunning: false })
    this.enqueue('next-turn', context(`background job ${id} finished`, 'tool-jobs'))
    this.wake()
  }

  get goal(): LogEvent<'goal/change'>['data']['goal'] {
    return lastOf(this.events, 'goal/change')?.data.goal
  }

  /** It runs no rounds. */
  setGoal(changes: { id?: string; objective?: string; phase: string }): void {
    this.append('goal/change', { goal: { ...this.goal, ...changes } })
    this.isGoalArmed = changes.phase === 'active'
  }

  async #callTool(name: string, input: string): Promise<void> {
    const callId = crypto.randomUUID()
    this.append('tool/call', { callId, name, arguments: input })
    const { command, run_in_background: startsJob } = JSON.parse(input)
    if (startsJob) this.jobs.set(`bash-${callId}`, { name: command, since: Date.now(), isRunning: true })
    // As on a real DSH, the next reply does not share the job's millisecond.
    if (startsJob) await delay(2)
    const content = [{ type: 'text', text: startsJob ? `started background job bash-${callId}` : '' }]
    this.append('tool/result', { message: { id: callId, role: 'user', content, source: { kind: 'tool', callId } } })
  }

  #take(target: Target, most: number, outcome?: 'canceled'): Message[] {
    const taken = this.inbox[target].splice(0, most)
    if (taken.length > 0)
      this.append('agent/inbox/spliced', { target, start: 0, removedCount: taken.length, inserted: [], outcome })
    return taken
  }

  async #runTurns(): Promise<void> {
    do {
      const turn = { cancelled: Promise.withResolvers<void>(), isCancelled: false }
      const wakes = !this.isRunning
      this.#turn = turn
      if (wakes) this.#around.onStatus(this, 'wake')
      const number = (lastOf(this.events, 'turn/start')?.data.turn ?? 0) + 1
      this.append('turn/start', { turn: number })
      const kind = await this.#runSteps(number).then(
        () => 'completed',
        () => 'error',
      )
      if (this.#turn !== turn) return
      const reason = turn.isCancelled ? { kind: 'aborted', reason: { kind: 'user' } } : { kind }
      this.append('turn/end', { turn: number, reason })
      if (reason.kind !== 'completed') break
    } while (this.inbox['next-turn'].length > 0)
    this.#turn = undefined
    this.#around.onStatus(this, 'idle')
  }

  async #runSteps(number: number): Promise<void> {
    const turn = this.#turn
    const isOver = (): boolean => this.#turn !== turn || turn?.isCancelled === true
    for (let step = 1; step === 1 || this.inbox['next-step'].length > 0; step++) {
      const messages = [...this.#take('next-step', Infinity), ...(step === 1 ? this.#take('next-turn', 1) : [])]
      await this.#around.beforeStep(this)
      const note = step === 1 ? await this.#around.beforeTurn(this, [...messages, ...this.waiting]) : undefined
      if (isOver()) return
      this.append('step/start', { turn: number, step })
      if (note) messages.splice(-1, 0, context(note, 'chat-edit'))
      for (const message of messages) this.append('user/message', message)
      const request = Object.assign(this.#ask(), note && { note })
      const prompt = request.prompts.at(-1) ?? ''
      if (prompt.includes('[fail]')) throw new Error('The stub refuses.')
      if (/\[(hold|silent)\]/.test(prompt)) await Promise.race([this.#around.released(), turn?.cancelled.promise])
      request.aborted = isOver()
      if (request.aborted) return
      const content = [{ type: 'text', text: `Reply to: ${prompt.slice(0, 200)}` }]
      const message = { id: crypto.randomUUID(), role: 'assistant', content, source: { kind: 'model' } }
      this.append('assistant/message', { message })
      const [, tool, input] = /\[call (\w+) (\{.*\})\]/.exec(textOf(messages.at(-1)?.content ?? [])) ?? []
      if (tool && input) await this.#callTool(tool, input)
    }
  }

  #ask(): ModelRequest {
    this.append('request/header', { header: { config: this.model } })
    const request = {
      sessionId: this.id,
      prompts: typedMessages(this.events).map(({ content }) => textOf(content)),
      body: { model: this.model.model, reasoning_effort: this.model.reasoningEffort },
      aborted: false,
    }
    this.#around.requests.push(request)
    return request
  }
}
