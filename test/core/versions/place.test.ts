// The tree of a conversation whose rewrites keep later messages, beside plain transcripts that know nothing of it.
import * as fc from 'fast-check'
import { expect, it } from 'vitest'
import { place } from '../../../src/core/versions/place.ts'
import { VersionTree } from '../../../src/core/versions/tree.ts'
import { facts, histories, SEEDED } from './conversation.ts'

/** A transcript is a list of `{ id, said }`. A message is said anew, with all that follows it, when it gets a version. */
function converse(history) {
  let clock = 0
  const say = (id = `m${++clock}`) => ({ id, said: ++clock })
  const sessions = new Map([['s0', [say()]]])
  const versions = []
  let shown = 's0'

  function branch(position, rest, sent) {
    const [messages, session] = [sessions.get(shown), `s${sessions.size}`]
    const earlier = messages.slice(0, position)
    const [replaced, message] = [facts(messages[position].id), facts(rest[0].id)]
    versions.push(
      place(
        versions,
        { session, source: shown, replaced, message, sent },
        earlier.map(({ id }) => id),
      ),
    )
    sessions.set((shown = session), [...earlier, ...rest.map(({ id }) => say(id))])
  }

  for (const [kind, pick] of history) {
    const messages = sessions.get(shown)
    const [at, fresh] = [pick % messages.length, say()]
    if (kind === 'say') messages.push(fresh)
    if (kind === 'switch') shown = `s${pick % sessions.size}`
    if (kind === 'edit') branch(at, [fresh], fresh.id)
    if (kind === 'correct') branch(at, messages.slice(at))
    if (kind === 'redo') branch(at, [messages[at], fresh], fresh.id)
    if (kind === 'remove' && at < messages.length - 1) branch(at, messages.slice(at + 1))
    else if (kind === 'remove' && at > 0) branch(at - 1, [messages[at - 1]])
  }
  const tree = new VersionTree(versions, () => 1)
  const arrowsOf = (session, id) => tree.versionsOf(tree.versionIn(session, id)?.id)
  return { sessions, shown, tree, arrowsOf }
}

function forAnyHistory(check) {
  const kinds = histories('say', 'say', 'say', 'switch', 'edit', 'correct', 'remove', 'redo')
  return fc.assert(
    fc.property(kinds, history => void check(converse(history))),
    SEEDED,
  )
}

it('counts for each message of each session what follows the same history, and which of those it is', async () => {
  await forAnyHistory(({ sessions, tree, arrowsOf }) => {
    for (const [session, messages] of sessions) {
      for (const [position, { id, said }] of messages.entries()) {
        const alike = [...sessions.values()].filter(other => other[position - 1] === messages[position - 1])
        const expected = [...new Set(alike.flatMap(other => other[position]?.said ?? []))].sort(
          (one, other) => one - other,
        )
        const arrows = arrowsOf(session, id)
        const counter = arrows.length > 0 ? [arrows.indexOf(tree.versionIn(session, id)), arrows.length] : [0, 1]
        expect(counter).toEqual([expected.indexOf(said), expected.length])
      }
    }
  })
})

it('reaches every session by arrows alone, after edits, rewrites and switches in any order', async () => {
  await forAnyHistory(({ sessions, shown, tree, arrowsOf }) => {
    const reached = new Set([shown])
    for (const session of reached) {
      for (const { id } of sessions.get(session)) {
        const others = arrowsOf(session, id).filter(version => version !== tree.versionIn(session, id))
        for (const version of others) reached.add(tree.destinationOf(version))
      }
    }
    expect(reached).toEqual(new Set(sessions.keys()))
  })
})
