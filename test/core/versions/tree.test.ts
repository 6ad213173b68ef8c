import * as fc from 'fast-check'
import { expect, it } from 'vitest'
import { outlineOf } from '../../../src/core/versions/outline.ts'
import { VersionTree } from '../../../src/core/versions/tree.ts'
import { createConversation, facts, histories, SEEDED } from './conversation.ts'

function forAnyHistory(check) {
  const holds = fc.property(histories('say', 'edit', 'edit', 'switch', 'delete'), history => {
    const conversation = createConversation()
    for (const [kind, pick] of history) conversation[kind](pick)
    check(conversation, conversation.tree())
  })
  return fc.assert(holds, SEEDED)
}

it('counts as versions of a message those that follow the same history, oldest first, in every session alike', async () => {
  await forAnyHistory(({ living }, tree) => {
    for (const [, { messages }] of living()) {
      for (const [position, id] of messages.entries()) {
        const alike = living().filter(([, other]) => other.messages[position - 1] === messages[position - 1])
        const expected = [...new Set(alike.flatMap(([, other]) => other.messages[position] ?? []))]
        const counted = tree.versionsOf(id).map(version => version.id)
        expect(counted.length > 0 ? counted : [id]).toEqual(
          expected.toSorted((one, other) => facts(one).time - facts(other).time),
        )
      }
    }
  })
})

it('opens the session last prompted among those that hold a version', async () => {
  await forAnyHistory(({ living }, tree) => {
    for (const version of tree.versions.values()) {
      const holders = living().filter(([, { messages }]) => messages.includes(version.id))
      const last = holders.toSorted(([, one], [, other]) => other.promptedAt - one.promptedAt)[0]
      expect(tree.destinationOf(version)).toBe(last?.[0])
    }
  })
})

it('reaches every session by arrows alone, from wherever the user is', async () => {
  await forAnyHistory(({ sessions, living, shown }, tree) => {
    const reached = new Set([shown])
    for (const session of reached) {
      for (const id of sessions.get(session).messages) {
        for (const version of tree.versionsOf(id)) if (version.id !== id) reached.add(tree.destinationOf(version))
      }
    }
    expect(reached).toEqual(new Set(living().map(([id]) => id)))
  })
})

it('outlines each version once, under the version before it, with the shown path marked', async () => {
  await forAnyHistory(({ sessions, living, shown }, tree) => {
    const edited = messages => messages.filter(id => tree.versions.has(id))
    const rows = outlineOf(tree, shown)
    const all = new Set(living().flatMap(([, { messages }]) => edited(messages)))
    expect(rows.map(row => row.version.id).toSorted()).toEqual([...all].toSorted())
    expect(rows.filter(row => row.current).map(row => row.version.id)).toEqual(edited(sessions.get(shown).messages))

    const path = []
    for (const { version, depth, session, number, of } of rows) {
      path.splice(depth, Infinity, version.id)
      expect(edited(sessions.get(session).messages).slice(0, depth + 1)).toEqual(path)
      expect([tree.versionsOf(version.id)[number - 1], tree.versionsOf(version.id).length]).toEqual([version, of])
    }
  })
})

it('walks a chain of 5,000 edits without running out of stack', () => {
  const edits = Array.from({ length: 5000 }, (_, index) => ({
    session: `s${index + 1}`,
    source: `s${index}`,
    replaced: facts(`m${index}`),
    message: facts(`m${index + 1}`),
    requestId: '',
  }))

  const rows = outlineOf(new VersionTree(edits, () => 1), 's0')

  expect(rows.at(-1)).toMatchObject({ number: 5001, of: 5001, session: 's5000' })
})
