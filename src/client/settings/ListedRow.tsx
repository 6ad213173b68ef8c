import type { JSX } from 'solid-js'

interface ListedRowProps {
  title: JSX.Element
  details: JSX.Element
  button: string
  /** Tells this row's button from the others, for a screen reader. */
  description: string | undefined
  /** It takes the row out of the list. */
  onPress(): void
}

export function ListedRow(props: ListedRowProps): JSX.Element {
  return (
    <li>
      <span class="ce-lines">
        {props.title}
        <span class="ce-quiet">{props.details}</span>
      </span>
      <button
        type="button"
        class="ce-button"
        data-outline
        aria-description={props.description}
        // The second click of a double one would land on the row that has moved up.
        onClick={event => event.detail > 1 || props.onPress()}
      >
        {props.button}
      </button>
    </li>
  )
}
