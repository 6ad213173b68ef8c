// Says what happened when no editor is open to say it.
import { createSignal, type Accessor } from 'solid-js'
import type { Failure } from '../../core/failure.ts'
import type { TextKey } from '../text/index.ts'

const SHOWN_MS = 10_000

export interface Notice {
  key: TextKey
  value?: string
  undo?(): void
}

export interface Notices {
  shown: Accessor<Notice[]>
  announced: Accessor<Notice | undefined>
  /** A toast. */
  show(key: TextKey, value?: string): void
  /** It takes the place of an earlier one with the same words, so Undo is about the last thing done. */
  offerUndo(key: TextKey, undo: () => void): void
  showFailure(why: Failure): void
  /** For screen readers only. */
  announce(key: TextKey, value?: string): void
  dismiss(notice: Notice): void
}

export function createNotices(): Notices {
  const [shown, setShown] = createSignal<Notice[]>([])
  const [announced, setAnnounced] = createSignal<Notice>()
  const dismiss = (notice: Notice): void => void setShown(all => all.filter(other => other !== notice))

  function show(key: TextKey, value?: string): void {
    const notice = { key, value }
    setShown(all => (all.some(other => other.key === key && other.value === value) ? all : [...all, notice]))
    setTimeout(dismiss, SHOWN_MS, notice)
  }

  return {
    shown,
    announced,
    show,
    offerUndo(key, undo) {
      const notice: Notice = { key, undo: () => (dismiss(notice), undo()) }
      setShown(all => [...all.filter(other => other.key !== key), notice])
      setTimeout(dismiss, SHOWN_MS, notice)
    },
    showFailure: why => show(why.code, why.detail),
    announce: (key, value) => void setAnnounced({ key, value }),
    dismiss,
  }
}
