// The React shell: it renders the entry that it shadows, unchanged, and mounts Solid beside it.
import { createElement, useEffect, useLayoutEffect, useRef, useState, type ReactElement } from 'react'
import { createComponent, createSignal, onCleanup } from 'solid-js'
import type { Block } from '../../core/log/log.ts'
import { guardEditor } from './guard.ts'
import { mountIsland, type OnCrash } from './island.ts'
import type { ChatSurfaces, MessageRow, RowView } from './port.ts'
import { actionRowIn, clickedWord, missingProps, toMessage, type RowProps } from './row.ts'
import { holdAt, releaseHeight } from './scroll.ts'
import type { SlotComponent } from './services.ts'

export interface ShellOptions {
  Shadowed: SlotComponent
  surfaces: ChatSurfaces
  isRunning(sessionId: string): boolean
  onMissing(what: string): void
  onCrash: OnCrash
}

export function createShell({ Shadowed, surfaces, isRunning, onMissing, onCrash }: ShellOptions): SlotComponent {
  function Editable(props: RowProps): ReactElement {
    const { node, sessionId } = props
    const frame = useRef<HTMLDivElement>(null)
    const [[message, setMessage]] = useState(() => createSignal(toMessage(node)))
    const [actions] = useState(() => document.createElement('span'))
    const [sending, setSending] = useState<Block[]>()

    useLayoutEffect(() => {
      const element = frame.current as HTMLElement
      const [rendered, body] = element.children as unknown as [HTMLElement, HTMLElement]
      const flowItem = element.closest('[data-chat-flow-kind]')

      let endGuard: (() => void) | undefined

      // Set on the DOM, not through React, so that focus can move in the same event.
      function show(view: RowView): void {
        const content = typeof view === 'object' ? view.sending : undefined
        const before = element.dataset.chatEditRow
        element.dataset.chatEditRow = content ? 'sending' : String(view)
        flowItem?.toggleAttribute('data-chat-edit-cut', content !== undefined)
        endGuard?.()
        endGuard =
          view === 'editor' ? guardEditor(body.firstElementChild as HTMLElement, () => isRunning(sessionId)) : undefined
        if (content || before === 'editor') releaseHeight(element)
        setSending(content)
      }

      function onDoubleClick(listener: Parameters<MessageRow['onDoubleClick']>[0]): void {
        const handle = (event: Event): void => {
          const clicked = clickedWord(rendered, event.target as Element)
          if (clicked) listener(clicked)
        }
        rendered.addEventListener('dblclick', handle)
        onCleanup(() => rendered.removeEventListener('dblclick', handle))
      }

      const row: MessageRow = { sessionId, message, show, onDoubleClick, holdAt }
      const islands = [
        mountIsland(actions, () => createComponent(surfaces.MessageActions, { row }), onCrash),
        mountIsland(body, () => createComponent(surfaces.MessageBody, { row }), onCrash),
      ]
      return () => {
        islands.forEach(dispose => dispose())
        actions.remove()
        endGuard?.()
        flowItem?.removeAttribute('data-chat-edit-cut')
      }
    }, [])

    useLayoutEffect(() => void setMessage(toMessage(node)), [node])

    // After every render, since the shadowed entry may have drawn a new action row.
    useLayoutEffect(() => {
      const [rendered, , ownRow] = (frame.current as HTMLElement).children as unknown as [Element, Element, Element]
      const actionRow = actionRowIn(rendered) ?? ownRow
      if (actions.parentNode !== actionRow) actionRow.append(actions)
    })

    const shown = sending ? { ...props, node: { ...node, data: { ...node.data, content: sending } } } : props
    return createElement(
      'div',
      { ref: frame, className: 'ce-row', 'data-chat-edit-message': node.id },
      createElement('div', { className: 'ce-rendered' }, createElement(Shadowed, shown)),
      createElement('div'),
      createElement('div', { className: 'ce-own-actions' }),
    )
  }

  return function Shell(props): ReactElement {
    const missing = missingProps(props)
    useEffect(() => void (missing && onMissing(`the prop ${missing} of a user row`)), [missing])
    if (missing) return createElement(Shadowed, props)
    const row = props as RowProps
    return createElement(Editable, { ...row, key: `${row.sessionId}:${row.node.id}` })
  }
}
