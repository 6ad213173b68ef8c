// A log without one of its turns. The later turns close up, since DSH allows no gap in their numbers.
import { NOTE_SUMMARY } from '../../note.ts'
import { messageOf, replacesEarlier, skim, type Log, type LogEvent, type Message } from '../log.ts'
import { numberAnew } from '../renumber.ts'
import { withoutDependents } from './dependents.ts'
import type { Turn } from './turns.ts'

/** Events that say what a turn did, although they do not name it. All else that names no turn is a setting, and stays. */
const WORK = /^(approval\/(asked|decided)$|(compaction|deliverables|todo|tool|tool-workflow|web)\/)/
/** Context that holds until more of its kind follows. DSH does not repeat it. */
const LASTING_FORMS = ['instructions', 'catalog', 'snapshot']
const SETTING_NOTICE = /(^|:)(user-approval|plan-mode)$/

const turnOf = ({ data }: LogEvent): number | undefined =>
  'turn' in data && typeof data.turn === 'number' ? data.turn : undefined

const producerOf = ({ source }: Message): string => source.plugin ?? source.kind

/** Whether later requests were built on it: the system prompt, the tools, the model, instructions, or our note. */
function isLasting(event: LogEvent): boolean {
  if (event.type !== 'user/message') return /^(request|system|developer)\//.test(event.type)
  if (replacesEarlier(event)) return false
  const { form = '', summary } = event.data.source
  return LASTING_FORMS.includes(form) || summary === NOTE_SUMMARY || SETTING_NOTICE.test(producerOf(event.data))
}

const isWork = (event: LogEvent): boolean =>
  turnOf(event) !== undefined || messageOf(event) !== undefined || WORK.test(event.type)

function withData<Event extends LogEvent>(event: Event, fields: object): Event {
  return { ...event, data: { ...event.data, ...fields } }
}

/** Writes the inbox's record as if these messages had never been in it. */
function neverQueued(events: readonly LogEvent[], ids: ReadonlySet<string>): LogEvent[] {
  const inbox: Record<string, Message[]> = {}
  const others = (messages: Message[]): Message[] => messages.filter(({ id }) => !ids.has(id))
  return events.flatMap((event): LogEvent | [] => {
    if (event.type !== 'agent/inbox/spliced') return event
    const { removedCount: count = 0, outcome, ...data } = event.data
    const waiting = (inbox[data.target] ??= [])
    const start = others(waiting.slice(0, data.start)).length
    const removedCount = others(waiting.splice(data.start, count, ...data.inserted)).length
    const inserted = others(data.inserted)
    if (removedCount + inserted.length === 0) return []
    return {
      ...event,
      data: { ...data, start, inserted, ...(removedCount > 0 && { removedCount, ...(outcome && { outcome }) }) },
    }
  })
}

/** With no later step, what lasts is dropped too. DSH then adds what is missing to the next one. */
export function removeTurn(log: Log, { events, start, end }: Turn): LogEvent[] {
  const nextStep = skim(log, end).find(event => event.type === 'step/start')
  const lasting = new Set(nextStep ? events.filter(isLasting).map(({ seq }) => seq) : [])
  const gone = log.slice(start, end).filter(event => !lasting.has(event.seq) && (isWork(event) || isLasting(event)))
  const kept = withoutDependents(
    log,
    gone.map(({ seq }) => seq),
    lasting,
  )

  // They may only stand inside a step, so they open the next one.
  const moved = kept
    .filter(({ seq }) => lasting.has(seq))
    .map(event => (turnOf(event) === undefined ? event : withData(event, { ...nextStep?.data })))
  const reordered = kept.flatMap(event =>
    lasting.has(event.seq) ? [] : event.seq === nextStep?.seq ? [event, ...moved] : event,
  )

  const numbers = events.flatMap(event => (event.type === 'turn/start' ? event.data.turn : []))
  const [first = 0] = numbers
  const closedUp = reordered.flatMap((event): LogEvent | [] => {
    const turn = turnOf(event) ?? 0
    // Such as the list of changed files, which DSH 0.2 writes after the turn's end.
    if (numbers.includes(turn)) return []
    return turn > first ? withData(event, { turn: turn - numbers.length }) : event
  })
  return numberAnew(neverQueued(closedUp, new Set(gone.flatMap(event => messageOf(event)?.id ?? []))))
}

/** DSH checks a goal's rounds against their numbers, and fails the session if one is missing. */
export const isGoalRound = ({ events }: Turn): boolean =>
  events.some(event => event.type === 'user/message' && event.data.source.kind === 'goal')
