import { createElement } from 'react'
import { createRoot } from 'react-dom/client'
import { onCleanup } from 'solid-js'

declare const require: (id: string) => any

export function renderMarkdown(into: HTMLElement, text: string): void {
  // Plain text stays if DSH's renderer, whose props may change, is gone or throws.
  const showPlain = (): void => {
    into.dataset.plain = ''
    into.textContent = text
  }
  const root = createRoot(into)
  try {
    const { MarkdownText } = require('@deepseek-ai/dsh-client-ui-primitives')
    require('react-dom').flushSync(() => root.render(createElement(MarkdownText, { text })))
  } catch {
    // Handled below, with the case in which React swallows the error.
  }
  if (!into.hasChildNodes()) showPlain()
  // React refuses to unmount a root while it renders another.
  else onCleanup(() => queueMicrotask(() => root.unmount()))
}
