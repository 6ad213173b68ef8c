// The page port on the fake DSH. test/contract/page.test.ts holds it to what the real one does.
import { setImmediate as nextTask } from 'node:timers/promises'
import { batch, createSignal, onCleanup } from 'solid-js'
import type { Chips, Composer, Page } from '../../src/client/dsh/port.ts'
import { failure } from '../../src/core/failure.ts'
import { hasMessage } from '../../src/core/log/log.ts'
import type { FakeDsh } from './dsh.ts'

/** What DSH keeps in a browser, for all of its tabs. */
export interface DshStorage {
  selection?: string
  composers: Map<string, string>
}

export interface FakePage extends Page {
  /** What a user does. */
  user: {
    click(sessionId: string | undefined): Promise<void>
    type(text: string, chips?: Chips): void
    attach(file: File): void
    focus(): void
    hide(): void
  }
  images(sessionId: string): File[]
  isComposerBlocked(): boolean
  /** The sessions that it was asked to keep loaded. */
  held(): string[]
  /** What was thrown by work that nobody awaits. */
  crashes: unknown[]
  /** While offline, the tab hears nothing from DSH unasked. */
  setOnline(isOnline: boolean): void
  /** Makes older history fail to load. */
  failsToLoad: boolean
}

type Call = (method: string, request: object) => Promise<unknown>

/** It lasts as long as the calling Solid scope. */
export function createFakePage(dsh: FakeDsh, storage: DshStorage, call: Call): FakePage {
  const [shown, setShown] = createSignal<string>()
  const [archived, setArchived] = createSignal(new Set(dsh.archived))
  const [lists, touchLists] = createSignal(undefined, { equals: false })
  const texts = new Map<string, string>()
  const chips = new Map<string, Chips | undefined>()
  const images = new Map<string, File[]>()
  const holds = new Set<{ sessionId: string }>()
  const listeners = new EventTarget()
  const listen = (type: string) => (listener: () => void) => listeners.addEventListener(type, listener)
  let onArchived = (_sessionId: string): void => {}
  let [isOnline, isVisible, blocks] = [true, true, 0]

  function hear<Value>(event: string, listener: (value: Value) => void): void {
    const whenOnline = (value: Value): unknown => isOnline && listener(value)
    dsh.events.on(event, whenOnline)
    onCleanup(() => dsh.events.off(event, whenOnline))
  }

  function show(sessionId: string | undefined): void {
    const isArchived = sessionId !== undefined && archived().has(sessionId)
    storage.selection = isArchived ? undefined : sessionId
    if (storage.selection) texts.set(storage.selection, composer(storage.selection).text())
    setShown(storage.selection)
    if (isArchived) onArchived(sessionId)
  }

  function catchUp(): void {
    batch(() => {
      setArchived(new Set(dsh.archived))
      touchLists()
    })
    if (archived().has(shown() ?? '')) show(shown())
  }
  for (const event of ['archive', 'wake', 'idle']) hear(event, catchUp)

  function hold(sessionId: string): () => void {
    const reference = { sessionId }
    holds.add(reference)
    return () => void holds.delete(reference)
  }

  function write(sessionId: string, text: string, itsChips?: Chips): void {
    texts.set(sessionId, text)
    chips.set(sessionId, itsChips)
    if (shown() === sessionId) storage.composers.set(sessionId, text)
  }

  function composer(sessionId: string): Composer {
    const saved = (): string => storage.composers.get(sessionId) ?? ''
    const text = (): string => texts.get(sessionId) || (shown() === sessionId ? '' : saved())
    return {
      text,
      chips: () => chips.get(sessionId),
      appendText: (more, itsChips) => write(sessionId, [text(), more].filter(Boolean).join('\n\n'), itsChips),
      clearText() {
        if (saved() === text()) storage.composers.delete(sessionId)
        write(sessionId, '')
      },
      addImages: files => Boolean(images.set(sessionId, [...page.images(sessionId), ...files])),
      moveAttachmentsTo: to => composer(to).addImages(page.images(sessionId)) && (images.delete(sessionId), true),
    }
  }

  const page: FakePage = {
    // The fake host answers as the endpoints declare.
    call: (method, request) => call(method, request).catch(() => failure('unreachable')) as never,
    onHostChange: listener => hear('tabs', listener),
    onReconnect: listen('reconnect'),
    onFocus: listen('focus'),
    isVisible: () => isVisible,
    watch: task => void task.catch(error => page.crashes.push(error)),

    shown,
    shownBeforeLoad: storage.selection,
    onShownArchived: listener => void (onArchived = listener),
    async open(sessionId) {
      if (shown() !== sessionId) await nextTask().then(() => show(sessionId))
    },

    sessionCount: () => (lists(), dsh.sessions.size),
    session(sessionId) {
      const session = dsh.sessions.get(sessionId)
      return session && { title: sessionId, promptedAt: session.promptedAt, subagent: session.isSubagent }
    },
    isRunning: sessionId => (lists(), dsh.sessions.get(sessionId)?.isRunning === true),
    isArchived: sessionId => archived().has(sessionId),
    whenUnarchived: sessionId => nextTask().then(() => !archived().has(sessionId)),

    hold,
    preload: sessionId => nextTask().then(() => (dsh.sessions.has(sessionId) ? hold(sessionId) : undefined)),
    loadMessage: async (sessionId, id) => !page.failsToLoad && hasMessage(dsh.session(sessionId).events, id),

    composer,
    blockComposer: () => (blocks++, () => void blocks--),
    imageUrl: async (_, { attachment }) => `data:${attachment.mediaType};base64,${attachment.attachmentId}`,
    readImage: async (_, { attachment: { name = '', mediaType } }) => new File([], name, { type: mediaType }),
    endDrag() {},

    user: {
      click: sessionId => nextTask().then(() => show(sessionId)),
      type: (text, itsChips) => void (blocks === 0 && write(shown() ?? '', text, itsChips)),
      attach: file => void composer(shown() ?? '').addImages([file]),
      hide: () => void (isVisible = false),
      focus() {
        isVisible = true
        listeners.dispatchEvent(new Event('focus'))
      },
    },
    images: sessionId => images.get(sessionId) ?? [],
    isComposerBlocked: () => blocks > 0,
    held: () => [...holds].map(({ sessionId }) => sessionId),
    crashes: [],
    failsToLoad: false,
    setOnline(online) {
      isOnline = online
      if (!online) return
      catchUp()
      listeners.dispatchEvent(new Event('reconnect'))
    },
  }
  return page
}
