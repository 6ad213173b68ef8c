// The small controls, drawn to match DSH's. Its own are React components, which Solid cannot render.
import { Show, type JSX } from 'solid-js'
import { MAX_QUERY_LENGTH } from '../../core/search.ts'

const EYE = 'M1.3 8S3.7 3.5 8 3.5 14.7 8 14.7 8 12.3 12.5 8 12.5 1.3 8 1.3 8zM6 8a2 2 0 1 0 0-.01'

const ICONS = {
  pencil: 'M9.9 2.4a1.5 1.5 0 0 1 2.1 0l1.1 1.1a1.5 1.5 0 0 1 0 2.1l-7.3 7.3-4.1.9.9-4.1zM9 14.3h5.5',
  retry: 'M14.3 9.5A6.5 6.5 0 1 1 13.6 4.7M14.5 1.8v3.5H11',
  previous: 'M10 3.5 5.5 8l4.5 4.5',
  next: 'M6 3.5 10.5 8 6 12.5',
  close: 'M4 4l8 8M12 4l-8 8',
  add: 'M8 2.5v11M2.5 8h11',
  more: 'M2.6 8a.5.5 0 1 0 0-.01M7.5 8a.5.5 0 1 0 0-.01M12.4 8a.5.5 0 1 0 0-.01',
  tag: 'M2 2.8v4.4l6.6 6.6a1 1 0 0 0 1.4 0l3.8-3.8a1 1 0 0 0 0-1.4L7.2 2H2.8a.8.8 0 0 0-.8.8zM5.2 5.2h.01',
  show: EYE,
  hide: `${EYE}M2.5 13.5l11-11`,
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
  /** For a place that would clip the usual tooltip. It gets the browser's. */
  plain?: boolean
  /** Stays focusable, so that reaching the last version does not drop the keyboard's focus. */
  disabled?: boolean
  /** Marks the button with a dot, and describes it. */
  mark?: string
  skipsTab?: boolean
  shortcut?: string
  ref?: (button: HTMLButtonElement) => void
  onClick(event: MouseEvent): void
}

export function IconButton(props: IconButtonProps): JSX.Element {
  return (
    <button
      ref={props.ref}
      type="button"
      class={`ce-action ${props.class ?? ''}`}
      tabindex={props.skipsTab ? -1 : undefined}
      title={props.plain ? props.label : undefined}
      aria-label={props.label}
      aria-description={props.mark}
      aria-keyshortcuts={props.shortcut}
      aria-disabled={props.disabled}
      data-draft={props.mark && ''}
      data-tip={props.plain ? undefined : (props.mark ?? props.label)}
      onClick={event => props.disabled || props.onClick(event)}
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

export function SearchBox(props: { label: string; onSearch(query: string): void }): JSX.Element {
  return (
    <input
      type="search"
      class="ce-search"
      aria-label={props.label}
      placeholder={props.label}
      maxlength={MAX_QUERY_LENGTH}
      onInput={event => props.onSearch(event.currentTarget.value)}
    />
  )
}
