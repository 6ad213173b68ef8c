// Moves the view between versions: after an edit, by choice, or after another tab. The order is always the same:
// make the version ready, open it, and only then have the host archive the one left.
import { createSignal, type Accessor } from 'solid-js'
import { reasonOf } from '../../core/failure.ts'
import type { Obstacle } from '../../core/protocol.ts'
import type { Version } from '../../core/versions/tree.ts'
import type { Base } from '../base.ts'
import type { TextKey } from '../text/index.ts'
import type { Unsent } from '../unsent.ts'
import type { Conversation } from './conversation.ts'

const ROW_WAIT_MS = 15_000

const OBSTACLE_TEXT: Record<Obstacle, TextKey> = {
  working: 'keptWorking',
  worktree: 'keptWorktree',
  refused: 'keptRefused',
}

/** A version that the user asked for, and how its row should appear. */
export interface Choice {
  version: Version
  /** Where on the screen its arrows were. */
  top?: number
  focus: 'previous' | 'next'
}

export interface Travel {
  /** The latest choice, while the view is still on its way there. */
  wanted: Accessor<Choice | undefined>
  /** The choice whose row should now take its place and the focus, and then call `landed`. */
  landing: Accessor<Choice | undefined>
  landed(): void
  /** While unsent text is between two composers. */
  isMoving(): boolean
  choose(from: string, choice: Choice): Promise<void>
  /** Shows the version that an edit made, unless the user has gone elsewhere. */
  enterBranch(from: string, to: string, archive: boolean | undefined): Promise<void>
}

export function createTravel(
  { dsh, ask, t, explain, notices }: Base,
  conversation: Conversation,
  unsent: Unsent,
): Travel {
  const [wanted, setWanted] = createSignal<Choice>()
  const [landing, setLanding] = createSignal<Choice>()
  const [moves, setMoves] = createSignal(0)
  /** The versions that DSH took off the screen, while this tab looks for where to go. */
  const cleared = new Set<string>()
  const reportFailure = (error: unknown): void => notices.show(t('failed', reasonOf(error)))

  /**
   * Runs `then` with the session's history loaded, so that opening it draws no empty frame.
   * False, without running it, if another tab has archived the session meanwhile.
   */
  async function loaded(sessionId: string, alongside: unknown, then: () => Promise<void>): Promise<boolean> {
    const [release] = await Promise.all([dsh.preload(sessionId), alongside])
    try {
      const deadline = Date.now() + ROW_WAIT_MS
      // Only the host can tell "archived again" from "this tab has not heard yet".
      while (!(await dsh.whenVisible(sessionId))) {
        const reply = await conversation.load(sessionId)
        if (!reply || Date.now() > deadline) throw new Error(t('unreachable'))
        if (reply.destination !== sessionId) return false
      }
      await then()
      return true
    } finally {
      release()
    }
  }

  /** Takes the unsent text along, and the view unless the user has gone elsewhere. True if the view came too. */
  async function move(from: string, to: string): Promise<boolean> {
    setMoves(count => count + 1)
    try {
      await unsent.pack(from, to)
      if (dsh.shown() ? dsh.shown() !== from : !cleared.has(from)) return false
      await dsh.open(to)
      return dsh.shown() === to
    } finally {
      setMoves(count => count - 1)
    }
  }

  async function arrive(from: string, sessionId: string, archive?: boolean): Promise<void> {
    const result = await ask('arrive', { sessionId, from, archive })
    if (!result.ok) return notices.show(explain(result))
    for (const { obstacle } of result.value.stillVisible) notices.show(t(OBSTACLE_TEXT[obstacle]))
    if (result.value.widerPermissions) notices.show(t('widerPermissions'))
  }

  async function reveal(sessionId: string): Promise<void> {
    const result = await ask('reveal', { sessionId })
    if (!result.ok) throw new Error(explain(result))
  }

  async function choose(origin: string, first: Choice): Promise<void> {
    const tree = conversation.treeOf(origin)
    const underWay = wanted()
    // Fast clicks only change where the journey that is under way ends, and never to another conversation.
    if (!underWay || tree?.versions.has(underWay.version.id)) setWanted(first)
    if (underWay) return
    let here = origin
    try {
      for (let choice = wanted(); choice; choice = wanted()) {
        const step = choice
        const to = tree?.destinationOf(step.version) ?? here
        await loaded(to, reveal(to), async () => {
          await dsh.loadMessage(to, step.version.id)
          if (wanted() !== step) return
          const isShown = await move(here, to)
          here = to
          if (!isShown) return
          setLanding(step)
          await dsh.loadMessage(to, step.version.id)
        })
        if (wanted() === step) setWanted(undefined)
      }
    } catch (error) {
      setWanted(undefined)
      reportFailure(error)
      await ask('reveal', { sessionId: here })
    }
    await arrive(origin, here)
  }

  async function enterBranch(from: string, to: string, archive: boolean | undefined): Promise<void> {
    const reply = conversation.load(to)
    await loaded(to, reply, async () => {
      await move(from, to)
      if (dsh.shown() === to) void unsent.handBack((await reply)?.handbacks ?? [])
      await arrive(from, to, archive)
    }).catch(reportFailure)
  }

  async function follow(from: string): Promise<void> {
    const to = (await conversation.load(from))?.destination
    if (!to) return
    const stillThere = await loaded(to, undefined, async () => {
      if (await move(from, to)) notices.show(t('followed'))
    })
    if (!stillThere) await follow(from)
  }

  dsh.onShownArchived(async from => {
    cleared.add(from)
    await follow(from).catch(reportFailure)
    cleared.delete(from)
  })

  return { wanted, landing, landed: () => setLanding(undefined), isMoving: () => moves() > 0, choose, enterBranch }
}
