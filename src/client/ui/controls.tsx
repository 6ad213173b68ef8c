// The small controls, drawn to match DSH's. Its own are React components, which Solid cannot render.
import { Show, type JSX } from 'solid-js'

const ICONS = {
  pencil: 'M9.9 2.4a1.5 1.5 0 0 1 2.1 0l1.1 1.1a1.5 1.5 0 0 1 0 2.1l-7.3 7.3-4.1.9.9-4.1zM9 14.3h5.5',
  retry: 'M14.3 9.5A6.5 6.5 0 1 1 13.6 4.7M14.5 1.8v3.5H11',
  previous: 'M10 3.5 5.5 8l4.5 4.5',
  next: 'M6 3.5 10.5 8 6 12.5',
  close: 'M4 4l8 8M12 4l-8 8',
  add: 'M8 2.5v11M2.5 8h11',
  more: 'M2.6 8a.5.5 0 1 0 0-.01M7.5 8a.5.5 0 1 0 0-.01M12.4 8a.5.5 0 1 0 0-.01',
  send: 'M8 14V2M3 7l5-5 5 5',
}

export type IconName = keyof typeof ICONS

/** Gives what is drawn in a portal the plugin's styles, and has its errors watched. */
export const ownPortal = (portal: HTMLOrSVGElement): void => void (portal.dataset.chatEdit = '')

export function Icon(props: { name: IconName }): JSX.Element {
  return (
    <svg class="ce-icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={ICONS[props.name]} />
    </svg>
  )
}

export interface IconButtonProps {
  icon: IconName
  label: string
  class?: string
  /** No tooltip. */
  plain?: boolean
  /** Stays focusable, so that reaching the last version does not drop the keyboard's focus. */
  disabled?: boolean
  /** Marks the button with a dot, and describes it. */
  mark?: string
  ref?: (button: HTMLButtonElement) => void
  onClick(): void
}

export function IconButton(props: IconButtonProps): JSX.Element {
  return (
    <button
      ref={props.ref}
      type="button"
      class={`ce-action ${props.class ?? ''}`}
      aria-label={props.label}
      aria-description={props.mark}
      aria-disabled={props.disabled}
      data-draft={props.mark && ''}
      data-tip={props.plain ? undefined : (props.mark ?? props.label)}
      onClick={() => props.disabled || props.onClick()}
    >
      <Icon name={props.icon} />
    </button>
  )
}

export function Alert(props: { text: string | undefined }): JSX.Element {
  return (
    <Show when={props.text}>
      <p class="ce-error" role="alert">
        {props.text}
      </p>
    </Show>
  )
}

export function Switch(props: { label: string; on: boolean; onChange(on: boolean): void }): JSX.Element {
  return (
    <button
      type="button"
      role="switch"
      class="ce-switch"
      aria-checked={props.on}
      onClick={() => props.onChange(!props.on)}
    >
      {props.label}
    </button>
  )
}
