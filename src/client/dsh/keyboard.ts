// The keys that reach the plugin from anywhere in DSH's page, and its entry in the composer's menu.
import { delay } from '../delay.ts'
import { COMPOSER_SEAT } from './composer.ts'
import type { Direction, Keyboard } from './port.ts'
import type { Context, TriggerSource } from './services.ts'

/** The composer's text box. A question of the agent's has others in the same seat. */
const COMPOSER_BOX = `${COMPOSER_SEAT} :is(textarea, [contenteditable])[data-phase]`

const COMMAND = 'edit'
const COMMAND_LINE = /^\/edit(?:\s+([^]*))?$/

/** Browsers use Alt with the arrows, a Mac types with Alt and any character, and DSH's shortcuts have Ctrl or Cmd. */
const VERSION_KEYS: Record<string, Direction> = { PageUp: 'previous', PageDown: 'next' }

const focusComposer = (): void => document.querySelector<HTMLElement>(COMPOSER_BOX)?.focus()

const isEmptyComposer = (box: Element): boolean =>
  box.matches(COMPOSER_BOX) && (box instanceof HTMLTextAreaElement ? box.value : box.textContent) === ''

export function registerKeyboard(ctx: Context, keyboard: Keyboard, shown: () => string | undefined): () => void {
  function takes({ key, altKey, repeat }: KeyboardEvent, target: Element, sessionId: string): boolean {
    if (!altKey)
      return key === 'ArrowUp' && !repeat && isEmptyComposer(target) && keyboard.editLast(sessionId, focusComposer)
    const direction = VERSION_KEYS[key]
    if (!direction || target.closest('[role=dialog], [role=menu]')) return false
    return keyboard.step(sessionId, direction, target.closest<HTMLElement>('.ce-row')?.dataset.chatEditMessage)
  }

  /** On `window`, so that DSH has had the key first. */
  function onKeyDown(event: KeyboardEvent): void {
    const [sessionId, { target }] = [shown(), event]
    if (event.defaultPrevented || event.isComposing || event.ctrlKey || event.metaKey || event.shiftKey) return
    if (sessionId && target instanceof Element && takes(event, target, sessionId)) event.preventDefault()
  }

  addEventListener('keydown', onKeyDown)
  const unregister = ctx.get('inputTriggers')?.registerSource(commandSource(ctx, keyboard))
  return () => {
    removeEventListener('keydown', onKeyDown)
    unregister?.()
  }
}

/** It is handled in the page, so it is neither logged nor sent. */
function commandSource(ctx: Context, keyboard: Keyboard): TriggerSource {
  function consume(sessionId: string, guard: object): void {
    const scope = ctx.get('sessions').binding(sessionId)?.ctx
    scope?.bail(scope, 'slash/input-consume-token', { guard })
  }

  return {
    trigger: '/',
    name: 'chat-edit',
    order: 1,
    showGroupTitle: false,

    async candidates({ sessionId }, { query, position }) {
      const description = keyboard.describePicker(sessionId)
      if (!description || position !== 'leading' || !COMMAND.startsWith(query)) return []
      // The first source to answer gets the highlight, which should stay with DSH's own commands.
      await delay(0)
      return [{ name: COMMAND, description }]
    },

    onPick({ session: { sessionId }, span }) {
      consume(sessionId, { kind: 'span', span })
      keyboard.openPicker({ sessionId, query: '', focusComposer })
      return 'handled'
    },

    async matchEnter({ sessionId }, line) {
      const token = line.trim()
      const [isOurs, query = ''] = COMMAND_LINE.exec(token) ?? []
      // Also where editing is refused for now, since the line must not reach the model.
      if (!isOurs) return undefined
      const clear = (): void => consume(sessionId, { kind: 'bare-token', token })
      // Words after the command stay in the composer unless they lead to a message.
      if (!query) clear()
      keyboard.openPicker({ sessionId, query, focusComposer, onPicked: clear })
      return 'handled'
    },
  }
}
