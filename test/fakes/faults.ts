// Makes a named point fail or wait. The fake DSH and the fault plugin in the real one share it.

export type FaultAction = 'fail' | 'hold' | 'kill'

interface Fault {
  action: FaultAction
  reached: boolean
  gate: PromiseWithResolvers<void>
}

/** Each fault strikes once. */
export class Faults {
  readonly #armed = new Map<string, Fault>()

  arm(point: string, action: FaultAction): void {
    this.#armed.set(point, { action, reached: false, gate: Promise.withResolvers() })
  }

  isArmed = (point: string): boolean => this.#armed.get(point)?.reached === false
  reached = (point: string): boolean => this.#armed.get(point)?.reached === true
  release = (point: string): void => this.#armed.get(point)?.gate.resolve()

  reset(): void {
    this.#armed.forEach(({ gate }) => gate.resolve())
    this.#armed.clear()
  }

  /** Throws, ends the process, or gives something to wait for. */
  strike(point: string): Promise<void> | undefined {
    const fault = this.#armed.get(point)
    if (!fault || fault.reached) return undefined
    fault.reached = true
    if (fault.action === 'kill') process.kill(process.pid, 'SIGKILL')
    if (fault.action === 'fail') throw new Error(`fault at ${point}`)
    return fault.gate.promise
  }
}
