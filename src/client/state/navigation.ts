// Moves the view between versions: it feeds the reducer in moves.ts, and carries out its commands.
import { createEffect, createMemo, createSignal, on, onCleanup, untrack, type Accessor } from 'solid-js'
import type { Obstacle } from '../../core/replies.ts'
import { messageIdOf } from '../../core/versions/version.ts'
import { delay } from '../delay.ts'
import type { Page } from '../dsh/port.ts'
import type { TextKey } from '../text/index.ts'
import { valueIn, type Ask } from './ask.ts'
import type { Conversation } from './conversation.ts'
import { noticeOf, reduce, type Choice, type Command, type Event, type Move, type Place } from './moves.ts'
import type { Notices } from './notices.ts'

const ROW_WAIT_MS = 15_000
/** A version can open without its arrows, and the composer is blocked until it does. */
const VERSIONS_WAIT_MS = 2000

const OBSTACLE_TEXT: Record<Obstacle, TextKey> = {
  working: 'keptWorking',
  worktree: 'keptWorktree',
  refused: 'keptRefused',
}

export interface Navigation {
  move: Accessor<Move | undefined>
  /** The latest choice, while the view is still on its way there. */
  wanted: Accessor<Choice | undefined>
  /** The choice whose row should now take its place and the focus, and then call `focused`. */
  toFocus: Accessor<Choice | undefined>
  focused(): void
  choose(from: string, choice: Choice): void
  /** Shows the version that an edit of this tab's made, unless the user has gone elsewhere. */
  afterEdit(from: string, to: string, choice?: Choice): void
  /** Makes that very session the head, and shows it. */
  goTo(from: string, to: string): void
  /** Goes to the head now, without waiting for the host to archive `from`. */
  follow(from: string, to: string): void
}

interface Needs {
  page: Page
  ask: Ask
  conversation: Conversation
  notices: Notices
  packComposer(sessionId: string): void
}

export function createNavigation({ page, ask, conversation, notices, packComposer }: Needs): Navigation {
  const [place, setPlace] = createSignal<Place>({ lastShown: page.shownBeforeLoad })
  const [toFocus, setToFocus] = createSignal<Choice>()
  /** The session on screen, if the user opened it from the sidebar and it may yet have to become the head. */
  const [clicked, setClicked] = createSignal<string>()
  const move = createMemo(() => place().move)

  function dispatch(event: Event): void {
    untrack(() => {
      const [next, ...commands] = reduce(place(), event)
      setPlace(next)
      for (const command of commands) page.watch(run(command).then(outcome => outcome && dispatch(outcome)))
    })
  }

  const origin = createMemo(() => move()?.from)
  createEffect(on(origin, from => from && onCleanup(page.hold(from))))

  // The history loads while the host is still being asked, and stays loaded until the move ends.
  const target = createMemo(() => move()?.to)
  const history = createMemo(
    on(target, to => {
      const loading = to === undefined ? undefined : page.preload(to)
      onCleanup(() => loading?.then(release => release?.()))
      return loading
    }),
  )

  const learnOf = (session: string): Promise<unknown> =>
    Promise.race([conversation.load(session), delay(VERSIONS_WAIT_MS)])

  /** Makes the version ready to open, so that no empty frame is drawn. */
  async function load(move: Move): Promise<Event> {
    const { to, choice } = move
    const [isListed] = await Promise.all([history(), conversation.holds(to) || learnOf(to)])
    if (isListed && choice) await page.loadMessage(to, messageIdOf(choice.messageId))
    for (const deadline = Date.now() + ROW_WAIT_MS; isListed && Date.now() < deadline;) {
      if (await page.whenUnarchived(to)) return { type: 'loaded', move }
      // Only the host can tell "archived again" from "this tab has not heard yet".
      const result = await conversation.load(to)
      if (!result.ok) return { type: 'failed', move, notice: noticeOf(result) }
      if (result.value.destination !== to) return { type: 'located', move, destination: result.value.destination }
    }
    return { type: 'failed', move, notice: { key: 'notListed' } }
  }

  async function run(command: Command): Promise<Event | void> {
    switch (command.type) {
      case 'switch': {
        const { move } = command
        return { type: 'switched', move, result: await ask('switch', { sessionId: move.to, from: move.from }) }
      }
      case 'locate': {
        const result = await conversation.load(command.move.from, () => move() === command.move && !page.shown())
        return { type: 'located', move: command.move, destination: result.ok ? result.value.destination : undefined }
      }
      case 'load':
        return load(command.move)
      case 'open':
        await page.open(command.move.to)
        return { type: 'opened', move: command.move }
      case 'packComposer':
        return packComposer(command.session)
      case 'arrive': {
        const result = await ask('arrived', { sessionId: command.session })
        // If the host has not heard, it goes on by itself.
        const stillVisible = valueIn(result)?.stillVisible ?? []
        for (const { obstacle } of stillVisible) notices.show(OBSTACLE_TEXT[obstacle])
        // Not every DSH passes changes on, and a click on one of these rows must find it among those that are leaving.
        if (stillVisible.length > 0) await conversation.load(command.session)
        return
      }
      case 'keepIfWorking':
        return void setClicked(command.session)
      case 'focus':
        await page.open(command.session)
        setToFocus(command.choice)
        if (await page.loadMessage(command.session, messageIdOf(command.choice.messageId))) return
        setToFocus(undefined)
        return notices.show('notLoaded')
      case 'tell':
        return notices.show(command.notice.key, command.notice.value)
    }
  }

  // A version that has a row only while it works would be taken from under the user, unless it becomes the head.
  // One that has only a job or a schedule does so with its next turn, so a look at it changes nothing.
  createEffect(() => {
    const [session, known] = [clicked(), conversation.known()]
    if (!session || !known || session !== page.shown() || !conversation.holds(session)) return
    const isLeaving = known.leaving.includes(session)
    if (isLeaving && !page.isRunning(session)) return
    setClicked(undefined)
    if (isLeaving) dispatch({ type: 'chose', from: known.head, to: session })
  })

  createEffect(
    on(page.shown, session => {
      setToFocus(undefined)
      setClicked(undefined)
      dispatch({ type: 'shown', session })
    }),
  )
  page.onShownArchived(session => dispatch({ type: 'archived', session }))

  return {
    move,
    wanted: () => place().next?.choice ?? move()?.choice,
    toFocus,
    focused: () => setToFocus(undefined),
    afterEdit: (from, to, choice) => dispatch({ type: 'edited', from, to, choice }),
    goTo: (from, to) => dispatch({ type: 'chose', from, to }),
    follow: (from, to) => dispatch({ type: 'headMoved', from, to }),

    choose(from, choice) {
      const to = conversation.sessionFor(choice.messageId, from)
      if (to) dispatch({ type: 'chose', from, to, choice })
    },
  }
}
