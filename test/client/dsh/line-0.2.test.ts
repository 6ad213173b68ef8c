// The parts of DSH 0.2's page that 0.1 has nothing like, so that the stand-in cannot present them.
import { createRoot } from 'solid-js'
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest'
import { createComposers } from '../../../src/client/dsh/composer.ts'
import { line02 } from '../../../src/client/dsh/line-0.2.ts'
import { createSessions } from '../../../src/client/dsh/sessions.ts'

afterEach(() => vi.unstubAllGlobals())

const contextOf = services => ({ get: name => services[name] })

describe("a composer's chips", () => {
  const mention = offset => ({ source: 'file', ref: 'a.md', offset, length: 5, label: 'a.md', clipboardText: '@a.md' })
  const quote = offset => ({ offset, length: 4, text: 'hi' })

  /** client/ui-conversation/src/client/input/facade.ts, d885a4cb and 3a39e013: a string removes the chips. */
  function inputWith(draftSnapshot) {
    const input = {
      draftSnapshot,
      setDraft: draft => (input.draftSnapshot = typeof draft === 'string' ? { text: draft, references: [] } : draft),
    }
    return input
  }

  /** Moves what the composer of `from` holds to that of `to`. One with no input has only what DSH saved. */
  function move(inputs, saved = {}) {
    vi.stubGlobal('localStorage', { getItem: key => JSON.stringify(saved[key] ?? null), setItem() {} })
    const ctx = contextOf({
      sessions: { binding: id => inputs[id] && { ctx: { id } } },
      conversation: { input: { for: ({ id }) => inputs[id] } },
    })
    const composers = createComposers(
      ctx,
      () => line02(ctx),
      () => 'to',
    )
    for (const input of Object.values(inputs))
      input.state = { getSnapshot: () => ({ draft: input.plain ?? input.draftSnapshot.text }) }
    Object.keys(inputs).forEach(composers.noteShown)
    const from = composers.of('from')
    composers.of('to').appendText(from.text(), from.chips())
  }

  const goal = {
    text: '/goal @a.md\n> hi',
    references: [mention(6)],
    quotes: [quote(12)],
    command: { token: '/goal ' },
  }

  it('move with its text, from the page or from what DSH saved', () => {
    const [fromPage, fromSaved] = [1, 2].map(() => inputWith({ text: '', references: [] }))

    move({ from: inputWith(goal), to: fromPage })
    move({ to: fromSaved }, { 'dsh.conversation.from': { draft: goal } })

    expect([fromPage.draftSnapshot, fromSaved.draftSnapshot]).toEqual([goal, goal])
  })

  it('join those that are there, where a command is only text', () => {
    const to = inputWith({ text: '@a.md', references: [mention(0)] })

    move({ from: inputWith(goal), to })

    expect(to.draftSnapshot).toEqual({
      text: `@a.md\n\n${goal.text}`,
      references: [mention(0), mention(13)],
      quotes: [quote(19)],
    })
  })

  it('become text on a release that takes only a string', () => {
    const to = { plain: 'there', setDraft: vi.fn() }

    move({ to }, { 'dsh.conversation.from': { draft: goal } })

    expect(to.setDraft).toHaveBeenCalledExactlyOnceWith(`there\n\n${goal.text}`)
  })
})

// client/ui-conversation/src/client/conversation/historical-images.ts, 3a39e013.
it('holds a session that is off screen while it reads its image, and lets go of it also when that fails', async () => {
  let holds = 0
  const list = { getSnapshot: () => ({ ids: [], byId: {}, archivedSessionIds: [] }), subscribe: () => () => {} }
  const ctx = contextOf({
    workspaces: { list },
    sessions: { list, retain: () => (holds++, { release: () => holds-- }) },
    uiConversation: {
      async imageUrl(_, { name }) {
        if (holds === 0 || name === 'gone.png') throw new Error('unknown')
        return 'data:image/png;base64,AAAA'
      },
    },
  })
  const sessions = createRoot(dispose => (onTestFinished(dispose), createSessions(ctx, () => line02(ctx))))

  const read = name => sessions.readImage('archived', { attachment: { name } })

  expect([(await read('green.png')).size, await read('gone.png'), holds]).toEqual([3, undefined, 0])
})
