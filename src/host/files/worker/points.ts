// Finds the part of a conversation's journal that lies after a point.
import type { FilePoint, Gap } from '../../../core/files/types.ts'
import type { Journal, Mark } from './journal.ts'

export interface Scope {
  /** The version that is asked about. */
  sessionId: string
  /** Every session of its conversation. */
  sessionIds: readonly string[]
}

export interface Span {
  marks: Mark[]
  gaps: Gap[]
  /** The last mark at or before the point that knows where git's HEAD was. */
  anchor?: Mark
}

/** What a session did from one of its messages until its next. Restores belong to no turn. */
export function turnsIn(marks: readonly Mark[]): Map<Mark, Mark[]> {
  const turns = new Map<Mark, Mark[]>()
  const open = new Map<string, Mark[]>()
  for (const mark of marks) {
    if (mark.kind === 'message') {
      const turn: Mark[] = []
      turns.set(mark, turn)
      open.set(mark.sessionId, turn)
    }
    if (mark.kind !== 'restore') open.get(mark.sessionId)?.push(mark)
  }
  return turns
}

/** An inherited message has the same id in every version, and its mark is in the session that ran it. */
export function messagesIn(marks: readonly Mark[], sessionId: string): Map<string, Mark> {
  const messages = new Map<string, Mark>()
  for (const mark of marks) {
    if (mark.kind === 'message' && (!messages.has(mark.key) || mark.sessionId === sessionId))
      messages.set(mark.key, mark)
  }
  return messages
}

export function spanOf(journal: Journal, { sessionId, sessionIds }: Scope, point: FilePoint): Span {
  const all = journal.marksOf(sessionIds)
  const messages = messagesIn(all, sessionId)
  const unrecorded = (): Gap => (journal.hasExpired(sessionIds) ? 'expired' : 'not-recorded')
  const since = (start: Mark): Mark[] => all.filter(mark => mark.id >= start.id)

  const turnOf = (message: Mark | undefined): Mark[] => (message && turnsIn(all).get(message)) ?? []

  function span(at: Mark | undefined, marks: Mark[], isWhole: boolean = true): Span {
    const gaps = marks.flatMap((mark): Gap[] => {
      if (mark.kind === 'restore') return []
      if (mark.endedAt === null) return [journal.isRunning(mark) ? 'running' : 'cut-short']
      return mark.gap ? [mark.gap] : []
    })
    return {
      marks,
      gaps: [...new Set(isWhole ? gaps : [unrecorded(), ...gaps])],
      anchor: at && all.findLast(mark => mark.id <= at.id && mark.sessionId === at.sessionId && mark.head !== null),
    }
  }
  /** With nothing but its own next message after it, a version has simply gone on, whatever was committed meanwhile. */
  function after(end: Mark | undefined, except: readonly string[] = []): Span {
    const marks = all.filter(mark => mark.id > (end?.id ?? 0) && !except.includes(mark.key))
    const wasLeft = marks.some(mark => mark.sessionId !== sessionId || mark.kind === 'restore')
    // Commits are nothing to a chat in which no tool has ever run.
    const isPlain = all.every(mark => mark.kind === 'message')
    return span(wasLeft && !isPlain ? (end ?? all[0]) : undefined, marks)
  }
  const nothing = (): Span => span(undefined, [], false)

  switch (point.kind) {
    case 'before': {
      const found = point.messageIds.flatMap(id => messages.get(id) ?? [])
      const [first] = found
      const isWhole = found.length === point.messageIds.length
      if (!first) return nothing()
      if (point.callId === undefined) return span(first, since(first), isWhole)
      const calls = since(first).filter(mark => mark.key === point.callId)
      const call = calls.find(mark => mark.sessionId === sessionId) ?? calls[0]
      // A command's mark holds the HEAD that it left, so the HEAD before it is in an earlier mark.
      return call ? span({ ...call, id: call.id - 1 }, since(call), isWhole) : nothing()
    }
    case 'after': {
      const end = turnOf(point.messageIds.flatMap(id => messages.get(id) ?? []).at(-1)).at(-1)
      return after(end, point.withRestores)
    }
    case 'version': {
      const end = all.findLast(mark => mark.sessionId === point.sessionId && mark.kind !== 'restore')
      return end ? after(end) : nothing()
    }
    case 'turn': {
      const message = messages.get(point.messageId)
      return message ? span(message, turnOf(message)) : nothing()
    }
    case 'calls': {
      const [turns, wanted] = [turnsIn(all), new Set(point.callIds)]
      const marks = point.messageIds.flatMap(id => {
        const message = messages.get(id)
        const turn = (message && turns.get(message)) ?? []
        const start = turn.findIndex(({ key }) => wanted.has(key))
        const end = turn.findIndex(({ key }, index) => index > start && key === point.until)
        return start < 0 ? [] : turn.slice(start, end < 0 ? undefined : end)
      })
      const recorded = new Set(marks.map(({ key }) => key))
      return span(
        undefined,
        marks,
        point.callIds.every(id => recorded.has(id)),
      )
    }
    case 'undo': {
      const restore = all.find(mark => mark.kind === 'restore' && mark.key === point.restoreId)
      return restore ? span(restore, [restore]) : nothing()
    }
  }
}
