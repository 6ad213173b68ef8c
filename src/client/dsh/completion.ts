// Suggestions for `@` and `/`, from the very sources that the composer's menu asks.
import type { Page, Suggestion } from './port.ts'
import type { Candidate, Context, TriggerSource } from './services.ts'

/** The others, such as commands, act on the composer when they are picked. */
const TEXT_SOURCES = ['reference', 'skill']

export function createSuggest(ctx: Context): Page['suggest'] {
  return async (sessionId, { trigger, query, quoted, isLeading }, signal) => {
    const session = { sessionId }
    const position = isLeading ? 'leading' : 'inline'

    const toSuggestion = (source: TriggerSource, candidate: Candidate): Suggestion => ({
      label: candidate.label ?? candidate.name,
      description: candidate.description,
      section: candidate.section,
      accept(opens) {
        const action = opens && candidate.drill ? 'drill' : 'pick'
        const outcome = source.onPick({ candidate, session, position, via: 'menu', action })
        if (typeof outcome !== 'object') return undefined
        // For these sources, a chip's clipboard form is also what the composer sends.
        if ('insert' in outcome) return `${outcome.insert.clipboardText} `
        return outcome.text
      },
    })

    // DSH has no public way to list its sources. Where this one is gone, nothing is suggested.
    const sources = ctx.get('inputTriggers')?.live?.sources ?? []
    const lists = await Promise.allSettled(
      sources
        .filter(source => source.trigger === trigger && TEXT_SOURCES.includes(source.name))
        .map(async source => {
          const candidates = await source.candidates(session, { query, quoted, position, drilled: false, signal })
          return candidates.map(candidate => toSuggestion(source, candidate))
        }),
    )
    return lists.flatMap(list => (list.status === 'fulfilled' ? list.value : []))
  }
}
