// Not part of the port, so that it stays in the lazy chunk.
import { createElement } from 'react'
import { createRoot } from 'react-dom/client'
import { onCleanup } from 'solid-js'

declare const require: (id: string) => any

/** DSH's renderer brings no words of its own. */
type Words = (key: 'copy' | 'copied' | 'footnotes') => string

/** Draws a reply as the chat does, until the calling Solid scope ends. */
export function renderMarkdown(into: HTMLElement, text: string, t: Words): void {
  // Plain text stays if DSH's renderer, whose props may change, is gone or throws.
  const showPlain = (): void => {
    into.dataset.plain = ''
    into.textContent = text
  }
  const root = createRoot(into)
  try {
    const { MarkdownText } = require('@deepseek-ai/dsh-client-ui-primitives')
    const labels = { code: { copyLabel: t('copy'), copiedLabel: t('copied') }, footnotes: t('footnotes') }
    // DSH 0.1 reads `codeLabels`, and 0.2 requires `labels`.
    const markdown = createElement(MarkdownText, { text, labels, codeLabels: labels.code })
    require('react-dom').flushSync(() => root.render(markdown))
  } catch {
    // Handled below, with the case in which React swallows the error.
  }
  if (!into.hasChildNodes()) showPlain()
  // React refuses to unmount a root while it renders another.
  else onCleanup(() => queueMicrotask(() => root.unmount()))
}
