import { createEffect, Show, type JSX } from 'solid-js'
import type { MessageVersion, VersionTree } from '../../core/versions/tree.ts'
import type { Direction, MessageRow } from '../dsh/port.ts'
import type { State } from '../state/index.ts'
import { t } from '../text/index.ts'
import { IconButton } from '../ui/controls.tsx'

interface ArrowsProps extends Pick<State, 'conversation' | 'navigation' | 'sending' | 'notices'> {
  row: MessageRow
}

export function Arrows(props: ArrowsProps): JSX.Element {
  const tree = (): VersionTree | undefined => props.conversation.treeOf(props.row.sessionId)
  const own = (): string => tree()?.versionIn(props.row.sessionId, props.row.message().id)?.id ?? ''
  const versions = (): MessageVersion[] => tree()?.versionsOf(own()) ?? []
  return (
    <Show when={versions().length > 1}>
      <Picker {...props} own={own()} versions={versions()} />
    </Show>
  )
}

function Picker(props: ArrowsProps & { own: string; versions: MessageVersion[] }): JSX.Element {
  const { row, navigation, notices, sending } = props
  const buttons: Partial<Record<Direction, HTMLButtonElement>> = {}
  const indexOf = (id: string | undefined): number => props.versions.findIndex(version => version.id === id)
  /** Counts from the version that was last asked for, so that each of several fast clicks is a step. */
  const index = (): number => {
    const wanted = indexOf(navigation.wanted()?.messageId)
    return wanted < 0 ? indexOf(props.own) : wanted
  }
  const neighbour = (direction: Direction): MessageVersion | undefined =>
    sending.in(row.sessionId) ? undefined : props.versions[index() + (direction === 'next' ? 1 : -1)]
  /** Of the message beside it, also while another is on its way. */
  const position = (): string => `${indexOf(props.own) + 1}/${props.versions.length}`

  function step(focus: Direction): void {
    const messageId = neighbour(focus)?.id
    if (messageId)
      navigation.choose(row.sessionId, { messageId, focus, top: buttons[focus]?.getBoundingClientRect().top })
  }

  createEffect(() => {
    const choice = navigation.toFocus()
    if (choice?.messageId !== props.own) return
    // After DSH has scrolled the new transcript to its end, and before that is painted.
    queueMicrotask(() => {
      const button = buttons[choice.focus]
      navigation.focused()
      if (button) row.holdAt(button, choice.top)
      button?.focus({ preventScroll: true })
      notices.announce('position', position())
    })
  })

  const arrow = (direction: Direction): JSX.Element => (
    <IconButton
      ref={button => (buttons[direction] = button)}
      icon={direction}
      label={t(direction)}
      shortcut={direction === 'next' ? 'Alt+PageDown' : 'Alt+PageUp'}
      disabled={!neighbour(direction)}
      onClick={() => step(direction)}
    />
  )

  return (
    <span class="ce-arrows">
      {arrow('previous')}
      <span>{position()}</span>
      {arrow('next')}
    </span>
  )
}
