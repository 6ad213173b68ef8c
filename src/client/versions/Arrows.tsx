import { createEffect, Show, type JSX } from 'solid-js'
import type { Version } from '../../core/versions/tree.ts'
import type { App } from '../app.ts'
import { IconButton } from '../controls.tsx'
import type { MessageRow } from '../dsh/port.ts'
import type { Choice } from './travel.ts'

type Direction = Choice['focus']

export function Arrows(props: { app: App; row: MessageRow }): JSX.Element {
  const versions = (): Version[] =>
    props.app.conversation.treeOf(props.row.sessionId)?.versionsOf(props.row.message().id) ?? []
  return (
    <Show when={versions().length > 1}>
      <Picker app={props.app} row={props.row} versions={versions()} />
    </Show>
  )
}

function Picker(props: { app: App; row: MessageRow; versions: Version[] }): JSX.Element {
  const { t, travel, notices, editing } = props.app
  const buttons: Partial<Record<Direction, HTMLButtonElement>> = {}
  const indexOf = (id: string | undefined): number => props.versions.findIndex(version => version.id === id)
  /** Counts from the version that was last asked for, so that each of several fast clicks is a step. */
  const index = (): number => {
    const wanted = indexOf(travel.wanted()?.version.id)
    return wanted < 0 ? indexOf(props.row.message().id) : wanted
  }
  const neighbour = (direction: Direction): Version | undefined =>
    editing.isSending(props.row.sessionId) ? undefined : props.versions[index() + (direction === 'next' ? 1 : -1)]
  const position = (): string => `${index() + 1}/${props.versions.length}`

  function step(focus: Direction): void {
    const version = neighbour(focus)
    if (version)
      void travel.choose(props.row.sessionId, { version, focus, top: buttons[focus]?.getBoundingClientRect().top })
  }

  createEffect(() => {
    const landing = travel.landing()
    if (landing?.version.id !== props.row.message().id) return
    // After DSH has scrolled the new transcript to its end, and before that is painted.
    queueMicrotask(() => {
      const button = buttons[landing.focus]
      travel.landed()
      if (button) props.row.holdAt(button, landing.top)
      button?.focus({ preventScroll: true })
      notices.announce(t('position', position()))
    })
  })

  const arrow = (direction: Direction): JSX.Element => (
    <IconButton
      ref={button => (buttons[direction] = button)}
      icon={direction}
      label={t(direction)}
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
