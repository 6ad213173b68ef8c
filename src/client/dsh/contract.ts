// What must hold in the browser before the plugin touches the chat.
import { offers } from '../../core/offers.ts'
import type { Line } from './line.ts'
import type { Context } from './services.ts'
import { entriesFor, NODE_SLOT, ROW_KINDS } from './shadow.ts'
import { PRESENCE_SLOT } from './surfaces.ts'

/** Enough for the settings page. The rest is checked, never waited for: on 0.2 waiting can block the whole page. */
export const SERVICES = ['slots', 'locale', 'connection', 'sessions', 'workspaces'] as const

const NEEDS = [
  'slots.entries',
  'slots.subscribe',
  'slots.spec',
  'slots.onEntryError',
  'sessions.binding',
  'conversation.input.for',
]

export function findMissing(ctx: Context, line: Line): string | undefined {
  const call = [...NEEDS, ...line.needs].find(path => !offers(ctx, path))
  if (call) return `the service call ${call}`

  const slots = ctx.get('slots')
  const slot = [NODE_SLOT, PRESENCE_SLOT].find(name => !slots.spec(name))
  if (slot) return `the slot ${slot}`

  const kind = ROW_KINDS.find(each => !entriesFor(slots, each).some(entry => (entry.options.priority ?? 0) === 0))
  return kind && `the official "${kind}" entry of ${NODE_SLOT}`
}
