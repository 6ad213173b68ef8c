// The end of a turn. DSH has a slot for buttons there only if the turn has a finished reply, so for any other turn
// this draws a row of its own.
import { createContext, createElement, Fragment, useContext, type ReactElement } from 'react'
import { createComponent } from 'solid-js'
import { Island, type OnCrash } from './island.ts'
import type { ChatSurfaces, ShownTurn } from './port.ts'
import { hasOutput, type TurnLocation } from './row.ts'
import type { SlotComponent } from './services.ts'

export const TURN_END_KIND = 'turn-tail'

/** On a DSH with another shape, a turn is known only by its reply. */
interface Chat {
  locations?: { getTurn?(turn: number): readonly string[] }
  nodes?: { get(key: string): { kind: string; data: { seq: number } } | undefined }
}

type TailProps = {
  sessionId: string
  node: { data: { closing?: { finalNode: { messageId?: string } } | null }; location?: { turn?: TurnLocation } }
  /** DSH 0.1 has the chat inside the session. */
  useChat?<Value>(select: (chat: Chat) => Value): Value
  useSession<Value>(select: (session: { chat?: Chat }) => Value): Value
}

/** The place in the log of a turn's first typed message. Null if it has none, and undefined if that is not known. */
function firstTyped({ locations, nodes }: Chat = {}, turn: TurnLocation | undefined): number | null | undefined {
  if (!turn?.start || !locations?.getTurn || !nodes) return undefined
  const key = locations.getTurn(turn.turn).find(each => ['user', 'steering'].includes(nodes.get(each)?.kind ?? ''))
  return nodes.get(key ?? '')?.data.seq ?? null
}

function useTurn({ sessionId, node, useChat, useSession }: TailProps): ShownTurn {
  const turn = node.location?.turn
  const seq = useChat ? useChat(chat => firstTyped(chat, turn)) : useSession(({ chat }) => firstTyped(chat, turn))
  const replyId = node.data.closing?.finalNode.messageId
  if (seq !== undefined) return { sessionId, replyId, prompt: seq === null ? undefined : { sessionId, seq } }

  // The turn's start is not loaded. The host finds it from any of its replies, even one that only calls a tool.
  const anyReply = turn?.steps?.map(step => step.data.get('assistant-step')?.finalNode?.messageId).findLast(Boolean)
  const known = replyId ?? anyReply
  return { sessionId, replyId, prompt: known === undefined ? undefined : { sessionId, replyId: known } }
}

export interface TurnEnd {
  /** Goes in front of DSH's own end of a turn. */
  wrap(Shadowed: SlotComponent): SlotComponent
  /** For DSH's slot. */
  InSlot(props: { sessionId: string; messageId: string }): ReactElement
}

export function createTurnEnd(surfaces: ChatSurfaces, onCrash: OnCrash): TurnEnd {
  const Turn = createContext<ShownTurn | undefined>(undefined)
  const actionsOf = (turn: ShownTurn): ReactElement =>
    createElement(Island, {
      key: `${turn.sessionId} ${turn.replyId} ${turn.prompt === undefined}`,
      onCrash,
      content: () => createComponent(surfaces.TurnActions, { turn }),
    })

  return {
    InSlot: ({ sessionId, messageId: replyId }) =>
      actionsOf(useContext(Turn) ?? { sessionId, replyId, prompt: { sessionId, replyId } }),

    wrap: Shadowed =>
      function Tail(props) {
        const tail = props as TailProps
        const turn = useTurn(tail)
        const needsRow = turn.replyId === undefined && turn.prompt && hasOutput(tail.node.location?.turn)
        return createElement(
          Fragment,
          null,
          createElement(Turn.Provider, { value: turn }, createElement(Shadowed, props)),
          needsRow && createElement('div', { className: 'ce-turn-end' }, actionsOf(turn)),
        )
      },
  }
}
