// How the editor reads keys, clicks and drags. Each listener is the editor's own, so the composer keeps all of its keys.
import { onCleanup } from 'solid-js'
import type { Config } from '../../core/config.ts'
import type { ClickedWord } from '../dsh/port.ts'
import { isComposing } from '../ui/input-method.ts'

export function isSendKey(event: KeyboardEvent, sendKey: Config['editor']['sendKey'] | undefined): boolean {
  if (event.key !== 'Enter' || event.shiftKey || isComposing(event)) return false
  // A phone's keyboard has no Shift+Enter, so there Enter adds a line.
  return event.ctrlKey || event.metaKey || (sendKey === 'enter' && !matchMedia('(pointer: coarse)').matches)
}

/** The double-clicked word, or else the end. It is found by counting, since a bubble shortens file mentions. */
export function initialSelection(text: string, clicked: ClickedWord | undefined): [number, number] {
  const pieces = clicked?.word ? text.split(clicked.word) : []
  if (!clicked || pieces.length < 2) return [text.length, text.length]
  const start = pieces.slice(0, Math.min(clicked.occurrence + 1, pieces.length - 1)).join(clicked.word).length
  return [start, start + clicked.word.length]
}

/** Acts on the click, not the press, so that closing does not move what the user is pressing. */
export function onClickOutside(element: HTMLElement, listener: () => void): void {
  const listening = new AbortController()
  const options = { capture: true, signal: listening.signal }
  const isInside = (event: Event): boolean => event.composedPath().includes(element)
  // Selecting text can end outside, which the browser reports as a click.
  let pressedInside = false
  document.addEventListener('pointerdown', event => (pressedInside = isInside(event)), options)
  document.addEventListener(
    'click',
    event => isInside(event) || (pressedInside && event.detail > 0) || listener(),
    options,
  )
  onCleanup(() => listening.abort())
}

/** The composer takes any file drag that reaches `document`, so these stop at the editor. */
export function onFileDrop(element: HTMLElement, endDrag: () => void, listener: (files: File[]) => void): void {
  for (const type of ['dragenter', 'dragover', 'dragleave', 'drop'] as const) {
    element.addEventListener(type, event => {
      if (!event.dataTransfer?.types.includes('Files')) return
      event.preventDefault()
      event.stopPropagation()
      element.toggleAttribute('data-dragging', type === 'dragenter' || type === 'dragover')
      if (type !== 'dragover') endDrag()
      if (type === 'drop') listener([...event.dataTransfer.files])
    })
  }
}
