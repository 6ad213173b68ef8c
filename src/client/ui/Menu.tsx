// A button that opens a menu. Kobalte supplies the keys, the focus and the placement.
import { DropdownMenu } from '@kobalte/core/dropdown-menu'
import { createContext, useContext, type JSX, type ParentProps } from 'solid-js'
import { Icon, ownPortal, type IconName } from './controls.tsx'

interface MenuProps extends ParentProps {
  label: string
  /** Drawn in place of the label. */
  icon?: IconName
  disabled?: boolean
  ref?: (button: HTMLElement) => void
}

const Choose = createContext<(action: (() => void) | undefined) => void>()

export function Menu(props: MenuProps): JSX.Element {
  let chosen: (() => void) | undefined
  /** A closing menu gives the focus back to its button, so whatever an item opens has to come after that. */
  function onClosed(): void {
    if (chosen) queueMicrotask(chosen)
    chosen = undefined
  }

  return (
    <DropdownMenu modal={false} gutter={4} placement="bottom-start" overflowPadding={12} fitViewport>
      <DropdownMenu.Trigger
        ref={props.ref}
        class={props.icon ? 'ce-action' : 'ce-button'}
        aria-label={props.label}
        data-tip={props.label}
        data-outline
        disabled={props.disabled}
      >
        {props.icon ? <Icon name={props.icon} /> : props.label}
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal ref={ownPortal}>
        <DropdownMenu.Content class="ce-menu" onCloseAutoFocus={onClosed}>
          <Choose.Provider value={action => (chosen = action)}>{props.children}</Choose.Provider>
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu>
  )
}

interface MenuItemProps {
  label: string
  /** Quiet text after the label. */
  note?: string
  /** Without it, the item only says something. */
  onSelect?(): void
}

export function MenuItem(props: MenuItemProps): JSX.Element {
  const choose = useContext(Choose)
  return (
    <DropdownMenu.Item class="ce-item" disabled={!props.onSelect} onSelect={() => choose?.(props.onSelect)}>
      <span>{props.label}</span>
      <span class="ce-quiet">{props.note}</span>
    </DropdownMenu.Item>
  )
}

export function Submenu(props: ParentProps<{ label: string }>): JSX.Element {
  return (
    <DropdownMenu.Sub gutter={8} shift={-5} overlap overflowPadding={12} fitViewport>
      <DropdownMenu.SubTrigger class="ce-item">
        <span>{props.label}</span>
        <Icon name="next" />
      </DropdownMenu.SubTrigger>
      <DropdownMenu.Portal ref={ownPortal}>
        <DropdownMenu.SubContent class="ce-menu">{props.children}</DropdownMenu.SubContent>
      </DropdownMenu.Portal>
    </DropdownMenu.Sub>
  )
}
