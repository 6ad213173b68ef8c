// Solid inside DSH's React tree.
import { createElement, useLayoutEffect, useRef, type ReactElement } from 'react'
import { catchError, type JSX } from 'solid-js'
import { render } from 'solid-js/web'

export type OnCrash = (error: unknown) => void

/** Renders into `element` until the result is called. */
export function mountIsland(element: HTMLElement, content: () => JSX.Element, onCrash: OnCrash): () => void {
  element.dataset.chatEdit = ''
  return render(() => catchError(content, onCrash), element)
}

/** A boxless element with Solid inside. Give it a `key` to have it mounted anew. */
export function Island({ content, onCrash }: { content: () => JSX.Element; onCrash: OnCrash }): ReactElement {
  const element = useRef<HTMLDivElement>(null)
  useLayoutEffect(() => mountIsland(element.current as HTMLElement, content, onCrash), [])
  return createElement('div', { ref: element })
}

/**
 * A throw in an event handler reaches no error boundary, only `window`. While it is reported there, the event's
 * `currentTarget` is still the element whose handler threw.
 */
export function watchHandlers(onCrash: OnCrash): () => void {
  const listening = new AbortController()
  const options = { capture: true, passive: true, signal: listening.signal }
  let latest: WeakRef<Event> | undefined
  for (const type of ['click', 'keydown', 'input', 'change', 'submit', 'paste', 'drop']) {
    addEventListener(type, event => (latest = new WeakRef(event)), options)
  }
  const onError = ({ error }: ErrorEvent): void => {
    const thrower = latest?.deref()?.currentTarget
    if (thrower instanceof Element && thrower.closest('[data-chat-edit]')) onCrash(error)
  }
  addEventListener('error', onError, options)
  return () => listening.abort()
}
