import { createElement, type ComponentType } from 'react'
import { flushSync } from 'react-dom'
import { createRoot } from 'react-dom/client'
import { onCleanup } from 'solid-js'

/** Not an import, which would stop the whole bundle from loading on a DSH without that package. */
declare const require: (id: string) => { MarkdownText: ComponentType<Record<string, unknown>> }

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
    flushSync(() => root.render(markdown))
  } catch {
    // Handled below, with the case in which React swallows the error.
  }
  if (!into.hasChildNodes()) showPlain()
  // React refuses to unmount a root while it renders another.
  else onCleanup(() => queueMicrotask(() => root.unmount()))
}
