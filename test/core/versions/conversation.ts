// A conversation as plain transcripts: each session is the list of the message ids that it holds.
import * as fc from 'fast-check'
import { outlineOf } from '../../../src/core/versions/outline.ts'
import { VersionTree } from '../../../src/core/versions/tree.ts'

export const SEEDED = { seed: 20270104, numRuns: 300 }

/** Lists of `[method of a conversation, number to pick with]`. */
export const histories = (...kinds) =>
  fc.array(fc.tuple(fc.constantFrom(...kinds), fc.nat(1000)), { maxLength: 60, size: 'max' })

export const facts = id => ({ id, excerpt: id, model: 'model', time: Number(id.slice(1)) })

/** One conversation, as a user moves through it. A retry is an edit to the tree. */
export function createConversation() {
  const versions = []
  let clock = 0
  const newId = () => `m${++clock}`
  const sessions = new Map([['s0', { messages: [newId()], promptedAt: clock }]])
  const conversation = {
    sessions,
    versions,
    shown: 's0',
    tree: () => new VersionTree(versions, id => (sessions.get(id).deleted ? undefined : sessions.get(id).promptedAt)),
    say() {
      const session = sessions.get(conversation.shown)
      session.messages.push(newId())
      session.promptedAt = clock
    },
    edit(pick) {
      const { messages } = sessions.get(conversation.shown)
      const [position, id, session] = [pick % messages.length, newId(), `s${sessions.size}`]
      sessions.set(session, { messages: [...messages.slice(0, position), id], promptedAt: clock })
      const known = new Set(versions.flatMap(({ replaced, message }) => [replaced.id, message.id]))
      versions.push({
        session,
        source: conversation.shown,
        after: messages.slice(0, position).findLast(earlier => known.has(earlier)),
        replaced: facts(messages[position]),
        message: facts(id),
        requestId: id,
      })
      conversation.shown = session
    },
    switch(pick) {
      const rows = outlineOf(conversation.tree(), conversation.shown)
      conversation.shown = rows[pick % rows.length]?.session ?? conversation.shown
    },
    delete(pick) {
      const id = `s${pick % sessions.size}`
      if (id !== conversation.shown) sessions.get(id).deleted = true
    },
    living: () => [...sessions].filter(([, session]) => !session.deleted),
  }
  return conversation
}
