// Builds the port, and owns the contract: the chat surfaces are registered only while it holds.
import { createElement } from 'react'
import { catchError, createComponent, createRoot, createSignal, getOwner, onCleanup, runWithOwner } from 'solid-js'
import { reasonOf } from '../../core/failure.ts'
import { createSuggest } from './completion.ts'
import { blockComposer, createComposers } from './composer.ts'
import { createConnection } from './connection.ts'
import { findMissing, SERVICES } from './contract.ts'
import { Island, mountIsland } from './island.ts'
import { registerKeyboard } from './keyboard.ts'
import { line01 } from './line-0.1.ts'
import { line02 } from './line-0.2.ts'
import type { Line } from './line.ts'
import type { ChatSurfaces, Dsh } from './port.ts'
import { createScreen } from './screen.ts'
import type { Context, Services01, Services02 } from './services.ts'
import { createSessions } from './sessions.ts'
import { NODE_SLOT } from './shadow.ts'
import { follow } from './stores.ts'
import { listsOf, registerSurfaces } from './surfaces.ts'
import styles from './layout.css?inline'

export type { Context }

/** DSH's own plugins may start after this one. After this long the user is told, and editing still starts when they do. */
const GRACE_MS = 4000

const warn = (reason: string): void => console.warn(`[chat-edit] Editing is off: ${reason}.`)

/** Calls `start` in a Solid scope that ends with the plugin. Never throws, since that can stop DSH's page from loading. */
export function connect(ctx: Context, start: (dsh: Dsh) => void): void {
  ctx.effect(() => {
    const timer = setTimeout(() => {
      const service = SERVICES.find(name => !ctx.get(name))
      if (service) warn(`DSH lacks the service ${service}`)
    }, GRACE_MS)
    return () => clearTimeout(timer)
  })
  ctx.inject(SERVICES, scope => {
    scope.effect(() =>
      createRoot(dispose => {
        let dsh: Dsh | undefined
        catchError(
          () => start((dsh = createDsh(scope))),
          error => (dsh?.giveUp ?? warn)(`it crashed (${reasonOf(error)})`),
        )
        return dispose
      }),
    )
  })
}

function createDsh(ctx: Context): Dsh {
  const owner = getOwner()
  const slots = ctx.get('slots')
  const [older, newer] = [line01(ctx as Context<Services01>), line02(ctx as Context<Services02>)]
  const line = (): Line => ('retain' in ctx.get('sessions') ? newer : older)
  const [shown, setShown] = createSignal<string>()
  const [contractProblem, setContractProblem] = createSignal<string>()
  const sessions = createSessions(ctx, line)
  const composers = createComposers(ctx, line, shown)
  const { start, ...screen } = createScreen(ctx, line, sessions, shown)

  function onShown(sessionId: string, isShown: boolean): void {
    if (isShown) composers.noteShown(sessionId)
    if (isShown || shown() === sessionId) setShown(isShown ? sessionId : undefined)
  }

  let ended = false
  let unregister: (() => void) | undefined
  let unblockComposer: (() => void) | undefined
  onCleanup(() => {
    ended = true
    unregister?.()
  })

  function giveUp(reason: string): void {
    if (ended) return
    ended = true
    warn(reason)
    // Not in the middle of the render or the handler that found the problem.
    queueMicrotask(() => {
      setContractProblem(reason)
      unblockComposer?.()
      unregister?.()
    })
  }
  const onMissing = (what: string): void => giveUp(`DSH lacks ${what}`)
  const onCrash = (error: unknown): void => giveUp(`it crashed (${reasonOf(error)})`)

  const watch: Dsh['watch'] = task => void task.catch(onCrash)

  function addChatSurfaces(surfaces: ChatSurfaces, deadline: number): void {
    if (ended) return
    const missing = findMissing(ctx, line())
    const problem = missing && Date.now() >= deadline ? `DSH lacks ${missing}` : undefined
    if (problem && !contractProblem()) warn(problem)
    setContractProblem(problem)
    if (missing) return void setTimeout(() => addChatSurfaces(surfaces, deadline), problem ? 1000 : 50)
    try {
      unregister = registerSurfaces(slots, surfaces, {
        isRunning: sessions.isRunning,
        onShown,
        onMissing,
        onCrash,
        registerKeyboard: keyboard => registerKeyboard(ctx, keyboard, shown),
      })
      // The official entry can go, or be replaced, while the page lives.
      const unsubscribe = slots.subscribe(NODE_SLOT, () => {
        if (!findMissing(ctx, line())) return
        unsubscribe()
        unregister?.()
        addChatSurfaces(surfaces, Date.now() + GRACE_MS)
      })
      runWithOwner(owner, () => onCleanup(unsubscribe))
      watch(start())
    } catch (error) {
      onCrash(error)
    }
  }

  function addToPage(parent: HTMLElement, element: HTMLElement): HTMLElement {
    onCleanup(() => element.remove())
    return parent.appendChild(element)
  }

  return {
    ...createConnection(ctx, line),
    ...sessions,
    ...screen,
    shown,
    contractProblem,
    warn,
    giveUp,
    watch,
    language: follow(ctx.get('locale'), locale => locale.active),
    composer: composers.of,
    suggest: createSuggest(ctx),

    blockComposer() {
      unblockComposer = blockComposer()
      return unblockComposer
    },

    endDrag: () => void dispatchEvent(new Event('dragend')),
    isVisible: () => !document.hidden,

    onFocus(listener) {
      const listening = new AbortController()
      addEventListener('focus', listener, listening)
      document.addEventListener('visibilitychange', () => document.hidden || listener(), listening)
      onCleanup(() => listening.abort())
    },

    addStyle(css) {
      addToPage(document.head, document.createElement('style')).textContent = styles + css
    },

    addOverlay(component) {
      onCleanup(
        mountIsland(
          addToPage(document.body, document.createElement('div')),
          () => createComponent(component, {}),
          onCrash,
        ),
      )
    },

    addSettings(label, component) {
      onCleanup(
        listsOf(slots, onCrash)('settings.section', { label }, () =>
          createElement(Island, { content: () => createComponent(component, {}), onCrash }),
        ),
      )
    },

    addChatSurfaces: surfaces => addChatSurfaces(surfaces, Date.now() + GRACE_MS),
  }
}
