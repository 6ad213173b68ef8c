// Registers the chat surfaces in DSH's slots.
import { createElement, memo, useEffect, type ComponentType, type ReactElement } from 'react'
import { createComponent, createComputed, createRoot, onCleanup, untrack } from 'solid-js'
import { Island, watchHandlers, type OnCrash } from './island.ts'
import type { ChatSurfaces, Keyboard } from './port.ts'
import type { Slots } from './services.ts'
import { ROW_KINDS, shadow } from './shadow.ts'
import { createShell, type ShellOptions } from './shell.ts'
import { shadowSteps } from './steps.ts'
import { createTurnEnd, TURN_END_KIND } from './turn-end.ts'

export const PRESENCE_SLOT = 'conversation.session.header.actions'

/** Gives a function that adds an entry to a list slot, for as long as DSH declares that slot. */
export const listsOf =
  (slots: Slots, onCrash: OnCrash) =>
  <Props>(name: string, options: object, component: ComponentType<Props>): (() => void) =>
    slots.inject(name, () => {
      // DSH may declare the slot much later, when no caller is left to catch this.
      try {
        return slots.register({ name, id: 'chat-edit', order: 90, ...options }, component)
      } catch (error) {
        onCrash(error)
        return () => {}
      }
    })

interface Options extends Omit<ShellOptions, 'Shadowed' | 'surfaces'> {
  onShown(sessionId: string, isShown: boolean): void
  registerKeyboard(keyboard: Keyboard): () => void
}

export function registerSurfaces(slots: Slots, surfaces: ChatSurfaces, options: Options): () => void {
  const { onCrash, onShown } = options
  const addToList = listsOf(slots, onCrash)
  const ours = new WeakSet<object>()
  const own = <Component extends object>(component: Component): Component => (ours.add(component), component)

  /** Draws nothing. It is mounted with the session's view on every DSH line, which no service tells of. */
  function Presence({ sessionId }: { sessionId: string }): ReactElement {
    useEffect(() => {
      // After the effect of DSH's that gives the composer its saved draft back.
      queueMicrotask(() => onShown(sessionId, true))
      return () => queueMicrotask(() => onShown(sessionId, false))
    }, [sessionId])
    return createElement('span', { hidden: true, 'data-chat-edit-presence': '' })
  }

  const turnEnd = createTurnEnd(surfaces, onCrash)

  const perSession =
    (Surface: ChatSurfaces['Versions']) =>
    ({ sessionId }: { sessionId: string }): ReactElement =>
      createElement(Island, { key: sessionId, onCrash, content: () => createComponent(Surface, { sessionId }) })
  const Versions = perSession(surfaces.Versions)
  // DSH hands this slot the composer's state, which changes with every key.
  const AboveComposer = memo(perSession(surfaces.AboveComposer), (one, other) => one.sessionId === other.sessionId)

  const registrations: (() => void)[] = []
  const dispose = (): void => registrations.splice(0).forEach(unregister => unregister())
  try {
    for (const kind of ROW_KINDS)
      registrations.push(shadow(slots, kind, Shadowed => own(createShell({ ...options, Shadowed, surfaces }))))
    // DSH redraws its header, and calls a label that is a function, all through a streaming reply.
    registrations.push(addToList(PRESENCE_SLOT, {}, own(memo(Presence))))
    createRoot(end => {
      registrations.push(end)
      createComputed(() => {
        const label = surfaces.versionsLabel()
        onCleanup(untrack(() => addToList('conversation.view', { label }, own(Versions))))
      })
    })
    registrations.push(...shadowSteps(slots, surfaces.Step, onCrash))
    registrations.push(shadow(slots, TURN_END_KIND, Shadowed => own(turnEnd.wrap(Shadowed))))
    registrations.push(addToList('conversation.chat.assistant-actions', {}, own(turnEnd.InSlot)))
    registrations.push(options.registerKeyboard(surfaces.keyboard))
    // First, as DSH's queue must be next to the composer.
    registrations.push(addToList('conversation.input.dock', { order: -10 }, own(AboveComposer)))
    registrations.push(slots.onEntryError((_slot, entry, error) => ours.has(entry.component) && onCrash(error)))
    registrations.push(watchHandlers(onCrash))
  } catch (error) {
    dispose()
    throw error
  }
  return dispose
}
