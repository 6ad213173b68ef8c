// What every controller and surface of the browser half is handed.
import { createSignal, type Accessor } from 'solid-js'
import type { Failure } from '../core/failure.ts'
import type { Status } from '../core/protocol.ts'
import { createAsk, type Ask } from './api.ts'
import type { Dsh } from './dsh/port.ts'
import { createNotices, type Notices } from './notices.tsx'
import { createTranslate, type Translate } from './text/index.ts'

export interface Base {
  dsh: Dsh
  ask: Ask
  t: Translate
  explain(why: Failure): string
  notices: Notices
  /** The host's latest word. Several replies carry it, so a changed config needs no request of its own. */
  status: Accessor<Status | undefined>
  setStatus(status: Status): void
}

export function createBase(dsh: Dsh): Base {
  const t = createTranslate(dsh.language)
  const [status, setStatus] = createSignal<Status | undefined>(undefined, {
    equals: (one, other) => JSON.stringify(one) === JSON.stringify(other),
  })
  return {
    dsh,
    ask: createAsk(dsh),
    t,
    explain: why => t(why.code, why.detail),
    notices: createNotices(),
    status,
    setStatus,
  }
}
