import * as fc from 'fast-check'
import { expect, it } from 'vitest'
import { outlineOf } from '../../../src/core/versions/outline.ts'
import { VersionTree } from '../../../src/core/versions/tree.ts'
import { createConversation, histories, SEEDED } from './conversation.ts'

const treeOf = ({ versions, sessions }, hidden) => new VersionTree(versions, id => sessions.get(id).promptedAt, hidden)

it('keeps every other version in reach, whatever is hidden', async () => {
  const property = fc.property(histories('say', 'edit', 'edit', 'switch'), fc.array(fc.nat()), (history, picks) => {
    const conversation = createConversation()
    for (const [kind, pick] of history) conversation[kind](pick)
    const all = [...conversation.tree().versions.keys()]
    const hidden = picks.map(pick => all[pick % all.length])
    const tree = treeOf(conversation, hidden)
    const held = conversation.sessions.get(conversation.shown).messages

    const rows = outlineOf(tree, conversation.shown)

    const expected = all.filter(id => !hidden.includes(id) || held.includes(id))
    expect(rows.map(({ version }) => version.id).sort()).toEqual(expected.sort())
    for (const { version, session, current, number, of } of rows) {
      expect(conversation.sessions.get(session).messages).toContain(version.id)
      const arrows = tree.versionsOf(version.id)
      if (current) expect([arrows.indexOf(version) + 1, arrows.length]).toEqual([number, of])
    }
    expect(outlineOf(tree, conversation.shown, true)).toHaveLength(all.length)
  })
  await fc.assert(property, SEEDED)
})

it('leads from an earlier message into a hidden version only if there is no other way on', () => {
  const conversation = createConversation()
  conversation.edit(0)
  conversation.say()
  conversation.edit(1)
  const [{ message: first }, { replaced, message: latest }] = conversation.versions
  const destination = (...hidden) => {
    const tree = treeOf(conversation, hidden)
    return tree.destinationOf(tree.versions.get(first.id))
  }

  expect([destination(), destination(latest.id), destination(latest.id, replaced.id)]).toEqual(['s2', 's1', 's2'])
})
