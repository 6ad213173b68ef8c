// The navigation reducer: where this tab is, and where it is going. It is pure; navigation.ts carries out its commands.
// The host moves the head and archives by itself, so a move that is dropped at any point leaves nothing half done.
import type { Failure, Result } from '../../core/failure.ts'
import type { SwitchReply } from '../../core/replies.ts'
import type { Direction } from '../dsh/port.ts'
import type { Notice } from './notices.ts'

/** The version of a message that the user asked for, and how its row should appear. */
export interface Choice {
  messageId: string
  /** Where on the screen its arrows were. */
  top?: number
  focus: Direction
}

export interface Move {
  /** `follow`: the conversation went on elsewhere. */
  reason: 'edit' | 'switch' | 'follow'
  /** `asking` waits for the host, `loading` for the version's history and row, and `opening` for the screen. */
  phase: 'asking' | 'loading' | 'opening'
  from: string
  /** A follow has `from` here until the host has answered. */
  to: string
  choice?: Choice
  /** To show on arrival. */
  notices: Notice[]
}

export interface Place {
  shown?: string
  /** The last session that was on screen, before a reload too. */
  lastShown?: string
  /** The session that DSH took off the screen because it was archived, while no other is shown. */
  archived?: string
  move?: Move
  /** What the user chose while `move` was under way. Only the last of several fast clicks counts. */
  next?: { to: string; choice?: Choice }
}

export type Event =
  | { type: 'shown'; session: string | undefined }
  | { type: 'archived'; session: string }
  | { type: 'chose'; from: string; to: string; choice?: Choice }
  | { type: 'edited'; from: string; to: string; choice?: Choice }
  | { type: 'headMoved'; from: string; to: string }
  // The outcomes of commands. Each names the move that it is about, and means nothing once that has been replaced.
  | { type: 'switched'; move: Move; result: Result<SwitchReply> }
  | { type: 'located'; move: Move; destination: string | undefined }
  | { type: 'loaded'; move: Move }
  | { type: 'opened'; move: Move }
  | { type: 'failed'; move: Move; notice: Notice }

export type Command =
  | { type: 'switch' | 'locate' | 'load' | 'open'; move: Move }
  | { type: 'packComposer' | 'arrive' | 'keepIfWorking'; session: string }
  | { type: 'focus'; session: string; choice: Choice }
  | { type: 'tell'; notice: Notice }

export type Step = [Place, ...Command[]]

export const noticeOf = (why: Failure): Notice => ({ key: why.code, value: why.detail })

const hereIn = (place: Place): string | undefined => place.shown ?? place.archived

function begin(place: Place, move: Move, ...before: Command[]): Step {
  const asks = move.reason === 'follow' ? 'locate' : 'switch'
  const type = ({ asking: asks, loading: 'load', opening: 'open' } as const)[move.phase]
  return [{ ...place, move, next: undefined }, ...before, { type, move }]
}

const switching = (from: string, to: string, choice?: Choice): Move => ({
  reason: 'switch',
  phase: 'asking',
  from,
  to,
  choice,
  notices: [],
})

const following = (from: string, to?: string): Move => ({
  reason: 'follow',
  phase: to ? 'loading' : 'asking',
  from,
  to: to ?? from,
  notices: [{ key: 'followed' }],
})

/** Goes on to the user's later choice, or away from a screen that an archiving has emptied meanwhile. */
function end(place: Place, move: Move, ...commands: Command[]): Step {
  const { next, archived, shown } = place
  if (next) return begin(place, switching(shown === move.to ? shown : move.from, next.to, next.choice), ...commands)
  const hasLooked = move.reason === 'follow' && move.from === archived
  if (archived && !hasLooked) return begin(place, following(archived), ...commands)
  return [{ ...place, move: undefined }, ...commands]
}

/** Lets the host archive the version left. A tab that only follows leaves that to the one that moved the head. */
const arrival = ({ reason, to }: Pick<Move, 'reason' | 'to'>): Command[] =>
  reason === 'follow' ? [] : [{ type: 'arrive', session: to }]

export function reduce(place: Place, event: Event): Step {
  const { move } = place
  if ('move' in event) return move && event.move === move ? advance(place, move, event) : [place]

  switch (event.type) {
    case 'shown': {
      const { session } = event
      if (!session) return [{ ...place, shown: undefined }]
      const now = { ...place, shown: session, lastShown: session, archived: undefined }
      const isUsersClick = session !== place.lastShown && session !== move?.to
      return isUsersClick ? [now, { type: 'keepIfWorking', session }] : [now]
    }
    case 'archived': {
      const now = { ...place, shown: undefined, archived: event.session }
      return move ? [now] : begin(now, following(event.session))
    }
    case 'chose': {
      const { from, to, choice } = event
      if (move && [move.from, move.to].includes(from)) return [{ ...place, next: { to, choice } }]
      if (to === from && choice) return [place, { type: 'focus', session: to, choice }]
      return begin(place, switching(from, to, choice))
    }
    case 'edited': {
      const edit: Move = {
        reason: 'edit',
        phase: 'loading',
        from: event.from,
        to: event.to,
        choice: event.choice,
        notices: [],
      }
      if (hereIn(place) === edit.from && move?.phase !== 'opening') return begin(place, edit)
      return [place, { type: 'packComposer', session: edit.from }, ...arrival(edit)]
    }
    case 'headMoved':
      return move || place.shown !== event.from ? [place] : begin(place, following(event.from, event.to))
  }
}

function advance(place: Place, move: Move, event: Extract<Event, { move: Move }>): Step {
  if (event.type === 'failed') return end(place, move, { type: 'tell', notice: event.notice })
  if (event.type === 'opened') {
    const { to, choice, notices } = move
    const commands: Command[] = place.next ? [] : arrival(move)
    if (place.shown !== to) return end(place, move, ...commands)
    if (choice) commands.unshift({ type: 'focus', session: to, choice })
    return end(place, move, ...commands, ...notices.map((notice): Command => ({ type: 'tell', notice })))
  }
  if (place.next) return end(place, move)

  switch (event.type) {
    case 'switched': {
      const { result } = event
      if (!result.ok) return end(place, move, { type: 'tell', notice: noticeOf(result) })
      const warnings = (['widerPermissions', 'planModeOff'] as const).filter(key => result.value[key])
      return begin(place, { ...move, phase: 'loading', notices: warnings.map(key => ({ key })) })
    }
    case 'located':
      return event.destination ? begin(place, following(move.from, event.destination)) : end(place, move)
    case 'loaded': {
      const pack: Command = { type: 'packComposer', session: move.from }
      const here = hereIn(place)
      const hasLeft = here !== move.from && here !== move.to
      return hasLeft ? end(place, move, pack, ...arrival(move)) : begin(place, { ...move, phase: 'opening' }, pack)
    }
  }
}
