// The host's status: the config, the switches in Settings, and whether editing works.
import { createSignal, type Accessor } from 'solid-js'
import type { Result } from '../../core/failure.ts'
import type { PreferenceKey, Status } from '../../core/status.ts'
import type { Ask, Patience } from './ask.ts'

export interface Settings {
  status: Accessor<Status | undefined>
  /** For the other replies that carry it. */
  setStatus(status: Status): void
  refresh(patience?: Patience): Promise<Result<Status>>
  /** Without a value, the switch follows the config again. */
  setPreference(key: PreferenceKey, value?: boolean): Promise<Result<Status>>
}

export function createSettings(ask: Ask): Settings {
  const [status, setStatus] = createSignal<Status | undefined>(undefined, {
    equals: (one, other) => JSON.stringify(one) === JSON.stringify(other),
  })

  function take(result: Result<Status>): Result<Status> {
    if (result.ok) setStatus(result.value)
    return result
  }

  return {
    status,
    setStatus,
    refresh: patience => ask('status', {}, patience).then(take),
    setPreference: (key, value) => ask('setPreference', { key, value }).then(take),
  }
}
