// What the keys and `/edit` do.
import { createEffect, createSignal, on, type Accessor } from 'solid-js'
import type { Keyboard, PickerRequest } from '../dsh/port.ts'
import type { State } from './index.ts'

export interface KeyActions extends Omit<Keyboard, 'describePicker'> {
  picker: Accessor<PickerRequest | undefined>
  closePicker(): void
}

type Needs = Pick<
  State,
  'page' | 'ask' | 'settings' | 'conversation' | 'navigation' | 'sending' | 'editing' | 'notices'
>

export function createKeyActions(needs: Needs): KeyActions {
  const { page, ask, settings, conversation, navigation, sending, editing, notices } = needs
  const [picker, setPicker] = createSignal<PickerRequest>()
  const closePicker = (): void => void setPicker(undefined)
  createEffect(on(page.shown, closePicker, { defer: true }))

  async function editLast(sessionId: string, onClosed: () => void): Promise<void> {
    const result = await ask('messages', { sessionId, limit: 1 })
    if (!result.ok) return notices.showFailure(result)
    const [last] = result.value
    // The user may have started on a new message meanwhile.
    if (last && page.composer(sessionId).text() === '') editing.editTurn({ sessionId, messageId: last.id }, onClosed)
  }

  return {
    picker,
    closePicker,
    openPicker: setPicker,

    editLast(sessionId, onClosed) {
      if (!settings.status()?.config?.editor.upArrow || !editing.allows(sessionId)) return false
      page.watch(editLast(sessionId, onClosed))
      return true
    },

    step(sessionId, direction, focusedMessage) {
      const tree = conversation.treeOf(sessionId)
      if (!tree || sending.in(sessionId) || editing.editor()) return false
      const candidates = [
        navigation.wanted()?.messageId,
        focusedMessage && tree.versionIn(sessionId, focusedMessage)?.id,
        ...[...tree.heldBy(sessionId)].map(({ id }) => id),
      ]
      const from = candidates.find(id => id && tree.versionsOf(id).length > 1)
      if (!from) return false
      const versions = tree.versionsOf(from)
      const neighbour = versions[versions.findIndex(({ id }) => id === from) + (direction === 'next' ? 1 : -1)]
      if (neighbour) navigation.choose(sessionId, { messageId: neighbour.id, focus: direction })
      return true
    },
  }
}
