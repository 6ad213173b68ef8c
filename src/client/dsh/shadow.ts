// Puts the shell in front of whatever renders one kind of row, and keeps it there.
import type { SlotComponent, SlotEntry, Slots } from './services.ts'

export const NODE_SLOT = 'conversation.chat.node'
export const ROW_KINDS = ['user', 'steering']

/** Taking a priority that is in use throws. An odd step stays clear of the round ones that other plugins pick. */
const PRIORITY_STEP = 100.25

/** In the order in which they shadow each other. The official one is last. */
export const entriesFor = (slots: Slots, kind: string): SlotEntry[] =>
  slots.entries(NODE_SLOT).filter(entry => entry.options.key === kind)

export function shadow(slots: Slots, kind: string, wrap: (shadowed: SlotComponent) => SlotComponent): () => void {
  let current: { shell: SlotComponent; shadowed: SlotEntry; dispose(): void } | undefined

  function register(): void {
    const entries = entriesFor(slots, kind)
    const ours = entries.findIndex(entry => entry.component === current?.shell)
    const shadowed = entries[ours + 1]
    if (shadowed === current?.shadowed) return
    current?.dispose()
    current = undefined
    if (!shadowed) return

    const shell = wrap(shadowed.component)
    // DSH builds an entry's props only for the winner, so the shell asks for those that the shadowed entry asked for.
    const { locale, inject, store, children } = shadowed
    const priority = entries[ours]?.options.priority ?? (shadowed.options.priority ?? 0) - PRIORITY_STEP
    const options = {
      name: NODE_SLOT,
      key: kind,
      priority,
      locale,
      inject,
      store,
      children: children && borrow(children, kind),
    }
    current = { shell, shadowed, dispose: slots.register(options, shell) }
  }

  register()
  const unsubscribe = slots.subscribe(NODE_SLOT, register)
  return () => {
    unsubscribe()
    current?.dispose()
  }
}

/**
 * Lets the shell render the shadowed entry's child slots, such as `conversation.chat.user.before`. Declaring them again
 * would throw, but DSH declares only own keys and looks up any. One own chain is what gets us `renderSlotChain`.
 */
function borrow(children: object, kind: string): object {
  return Object.assign(Object.create(children), { [`chat-edit.${kind}.unused`]: { kind: 'chain', scope: 'session' } })
}
