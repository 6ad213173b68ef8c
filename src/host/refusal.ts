// Inside the host half an expected failure is thrown, so that each step reads straight. Callers get it as a result.
import { failure, reasonOf, type Failure, type FailureCode, type Result } from '../core/failure.ts'
import { report } from './report.ts'
import { isDatabaseError } from './store/database.ts'

class Refusal extends Error {
  readonly failure: Failure

  constructor(why: Failure) {
    super(why.message)
    this.failure = why
  }
}

export function refuse(code: FailureCode, detail?: string): never {
  throw new Refusal(failure(code, detail))
}

export function refuseIf(why: Failure | undefined): void {
  if (why) throw new Refusal(why)
}

export function valueOf<Value>(result: Result<Value>): Value {
  if (!result.ok) throw new Refusal(result)
  return result.value
}

/** For `catch`: gives DSH's own error one of the plugin's codes. */
export const refuseAs =
  (code: FailureCode) =>
  (error: unknown): never =>
    refuse(code, reasonOf(error))

export async function toResult<Value>(work: () => Value | Promise<Value>): Promise<Result<Value>> {
  try {
    return { ok: true, value: await work() }
  } catch (error) {
    if (error instanceof Refusal) return error.failure
    report(error)
    return failure(isDatabaseError(error) ? 'storage' : 'failed', reasonOf(error))
  }
}
