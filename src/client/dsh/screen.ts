// Which session is on screen, and opening another.
import { createEffect, createSignal, on, onCleanup, type Accessor } from 'solid-js'
import { delay } from '../delay.ts'
import type { Line } from './line.ts'
import { readSaved, writeSaved } from './local-storage.ts'
import type { Page } from './port.ts'
import type { Context } from './services.ts'
import type { Sessions } from './sessions.ts'
import { showSidebarRow } from './sidebar.ts'
import { holdsWithin, MOMENT_MS, WAIT_MS } from './stores.ts'

const DSH_SELECTION = 'dsh.sessions.current'
/** DSH empties its own record while it starts, which can be before the plugin does. */
const OWN_SELECTION = 'dsh-chat-edit.shown'

type Selection = { sessionId: string }

/** DSH remembers the tab per session, and offers a plugin no call that works on every line. Chat is the first tab. */
function showChatTab(): void {
  const tab = document
    .querySelector<HTMLElement>('[data-chat-edit-presence]')
    ?.closest('header')
    ?.querySelector<HTMLElement>('[role=tab]')
  if (tab?.ariaSelected === 'false') tab.click()
}

export interface Screen extends Pick<Page, 'shownBeforeLoad' | 'onShownArchived' | 'open'> {
  /** Call it once `shown` is being kept up to date. */
  start(): Promise<void>
}

export function createScreen(
  ctx: Context,
  line: () => Line,
  { hold, isArchived }: Sessions,
  shown: Accessor<string | undefined>,
): Screen {
  const workspaces = ctx.get('workspaces').list
  const shownBeforeLoad = readSaved<Selection>(DSH_SELECTION).sessionId ?? readSaved<Selection>(OWN_SELECTION).sessionId
  /** The session that is being opened, is on screen, or was a moment ago. */
  const [viewed, setViewed] = createSignal<Selection>()
  let hasShownAny = false
  let endOpening = (): void => {}
  let onArchived: ((sessionId: string) => void) | undefined

  createEffect(
    on(
      () => isArchived(viewed()?.sessionId ?? '') && viewed(),
      archived => {
        if (!archived) return
        setViewed(undefined)
        // Once DSH has redrawn, so that `shown` is right by then.
        setTimeout(endOpening)
        onArchived?.(archived.sessionId)
      },
    ),
  )

  createEffect(
    on(shown, sessionId => {
      if (!sessionId) return
      hasShownAny = true
      endOpening()
      const current = setViewed({ sessionId })
      writeSaved(OWN_SELECTION, current)
      const release = hold(sessionId)
      // DSH clears the screen, and 0.2 drops the composer, before it tells of an archiving. So the session is held for
      // a moment more. Not for good: a user who went to "New session" has left it.
      onCleanup(() =>
        setTimeout(() => {
          if (viewed() === current) {
            setViewed(undefined)
            writeSaved(OWN_SELECTION, {})
          }
          release()
        }, MOMENT_MS),
      )
    }),
  )

  return {
    shownBeforeLoad,
    onShownArchived: listener => void (onArchived = listener),

    async start() {
      await holdsWithin(WAIT_MS, workspaces, list => list.phase === 'ready')
      await delay(MOMENT_MS)
      if (shownBeforeLoad && !hasShownAny && isArchived(shownBeforeLoad)) setViewed({ sessionId: shownBeforeLoad })
    },

    async open(sessionId) {
      showChatTab()
      if (shown() === sessionId) return
      await new Promise<void>(resolve => {
        endOpening()
        endOpening = resolve
        setTimeout(resolve, WAIT_MS)
        line().open(sessionId)
        setViewed({ sessionId })
      })
      showChatTab()
      if (shown() === sessionId) showSidebarRow(workspaces.getSnapshot(), sessionId)
    },
  }
}
