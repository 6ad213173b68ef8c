// A list that is steered from a text box, which keeps the focus. Kobalte's combobox cannot use a textarea.
import { createEffect, createSignal, createUniqueId, For, on, Show, type Accessor, type JSX } from 'solid-js'

/** How many more options are drawn each time the user nears the end of those that are. */
const PAGE = 40

export interface Highlight {
  listId: string
  index: Accessor<number>
  /** For the text box's `aria-activedescendant`. */
  optionId: Accessor<string | undefined>
  set(index: number): void
  /** True if the key was one that moves it. */
  move(event: KeyboardEvent): boolean
}

/** It goes back to the first option whenever the options change. */
export function createHighlight(options: Accessor<readonly unknown[]>): Highlight {
  const listId = createUniqueId()
  const [index, set] = createSignal(0)
  createEffect(on(options, () => set(0)))
  return {
    listId,
    index,
    set,
    optionId: () => (options().length > 0 ? `${listId}-${index()}` : undefined),
    move({ key }) {
      const step = key === 'ArrowDown' ? 1 : key === 'ArrowUp' ? -1 : 0
      const { length } = options()
      if (step === 0 || length === 0) return false
      set((index() + step + length) % length)
      return true
    },
  }
}

interface OptionsProps<Option> {
  label: string
  class: string
  options: readonly Option[]
  highlight: Highlight
  ref?: (list: HTMLElement) => void
  sectionOf?(option: Option): string | undefined
  children(option: Option): JSX.Element
  onPick(option: Option): void
}

/** Scrolls only its list. `scrollIntoView` would also scroll the chat, to wherever a popup is before it is placed. */
function reveal(option: HTMLElement | null): void {
  const list = option?.parentElement
  if (!option || !list) return
  const [inner, outer] = [option.getBoundingClientRect(), list.getBoundingClientRect()]
  list.scrollTop += Math.min(inner.top - outer.top, Math.max(0, inner.bottom - outer.bottom))
}

export function Options<Option>(props: OptionsProps<Option>): JSX.Element {
  const { highlight } = props
  const [scrolledTo, setScrolledTo] = createSignal(0)
  const drawn = (): Option[] => props.options.slice(0, Math.max(scrolledTo(), highlight.index()) + PAGE)
  const headingAt = (option: Option, index: number): string | undefined => {
    const [before, section] = [props.options[index - 1], props.sectionOf?.(option)]
    return before && props.sectionOf?.(before) === section ? undefined : section
  }

  createEffect(() => reveal(document.getElementById(highlight.optionId() ?? '')))

  return (
    <div
      ref={props.ref}
      id={highlight.listId}
      class={props.class}
      role="listbox"
      aria-label={props.label}
      onMouseDown={event => event.preventDefault()}
      onScroll={({ currentTarget: list }) =>
        list.scrollTop + 2 * list.clientHeight > list.scrollHeight && setScrolledTo(drawn().length)
      }
    >
      <For each={drawn()}>
        {(option, index) => (
          <>
            <Show when={headingAt(option, index())}>
              {heading => (
                <div class="ce-section ce-quiet" aria-hidden="true">
                  {heading()}
                </div>
              )}
            </Show>
            <div
              id={`${highlight.listId}-${index()}`}
              class="ce-item"
              role="option"
              aria-selected={index() === highlight.index()}
              onMouseMove={() => highlight.set(index())}
              onClick={() => props.onPick(option)}
            >
              {props.children(option)}
            </div>
          </>
        )}
      </For>
    </div>
  )
}
