// A seeded walk of edits, retries, rewrites, switches, restores and restarts, beside what a user expects of it.
import * as fc from 'fast-check'
import { expect } from 'vitest'

export const WRITE = '[call write {"file_path":"notes.txt","content":"by the agent"}]'
const WEIGHTS = { edit: 8, editAndKeep: 1, retry: 3, switch: 16, restore: 2 }

export async function drawSteps(count, restartEvery, moreWeights) {
  const weights = Object.entries({ ...WEIGHTS, ...moreWeights })
  const kinds = fc.oneof(...weights.map(([kind, weight]) => ({ arbitrary: fc.constant(kind), weight })))
  const drawn = await fc.sample(fc.record({ kind: kinds, dice: fc.nat() }), { seed: 6, numRuns: count, unbiased: true })
  return drawn.map((step, index) => (index % restartEvery === restartEvery / 2 ? { kind: 'restart' } : step))
}

export class Walk {
  /** The typed texts of each version. */
  texts = new Map()
  kept = new Set()
  /** The history of every model request. */
  requests = []

  constructor({ world, faults }, conversation, texts) {
    Object.assign(this, { world, faults, conversation, here: conversation.id })
    this.texts.set(conversation.id, texts)
    world.model.requests.length = 0
  }

  #pick(dice) {
    return [...this.texts.keys()][dice % this.texts.size]
  }

  #sent(texts) {
    this.texts.set(this.here, texts)
    this.requests.push(texts)
  }

  async #branch(dice, newText, archive) {
    const from = this.here
    const texts = this.texts.get(from)
    // Mostly a late message, or the conversation would shrink to its first.
    const index = dice % 8 === 0 ? dice % texts.length : texts.length - 1
    // The model would write the file again.
    const text = texts[index] === WRITE ? 'write nothing' : newText
    this.here = (await this.world.editAndArrive(from, index, text, { archive })).id
    await this.world.sessions.idle(this.here)
    this.#sent([...texts.slice(0, index), text ?? texts[index]])
    this.kept[archive ? 'delete' : 'add'](from)
    if (dice % 3 > 0) return
    await this.world.sessions.say(this.here, `more ${dice}`)
    this.#sent([...this.texts.get(this.here), `more ${dice}`])
  }

  /** `kept` gives the typed texts of the new version. Each turn here has one message. */
  async #rewrite(kind, dice, text, kept) {
    const from = this.here
    const replies = await this.world.sessions.replies(from)
    const texts = this.texts.get(from)
    if (replies.length === 0 || (kind === 'remove' && texts.length === 1)) return
    const { seq } = replies[dice % replies.length]
    const turn = (await this.world.sessions.typed(from)).findLastIndex(message => message.seq < seq)
    this.here = await this.world.rewriteAndArrive(kind, from, dice % replies.length, { text })
    this.kept.delete(from)
    this.texts.set(this.here, kept(texts, turn))
    if (kind === 'redo') this.requests.push(kept(texts, turn))
  }

  correct = dice => this.#rewrite('correct', dice, `corrected ${dice}`, texts => texts)
  remove = dice => this.#rewrite('remove', dice, undefined, (texts, turn) => texts.toSpliced(turn, 1))
  redo = dice =>
    this.#rewrite('redo', dice, `guide ${dice}`, (texts, turn) => [...texts.slice(0, turn + 1), `guide ${dice}`])
  edit = dice => this.#branch(dice, `edit ${dice}`, true)
  editAndKeep = dice => this.#branch(dice, `edit ${dice}`, false)
  retry = dice => this.#branch(dice, undefined, true)
  restart = () => this.faults.restart()

  async switch(dice) {
    const from = this.here
    this.here = this.#pick(dice)
    await this.world.switchTo(this.here, from)
  }

  async restore(dice) {
    this.kept.add(this.#pick(dice))
    await this.world.call('restore', { sessionIds: [this.#pick(dice)] })
  }

  async take({ kind, dice }) {
    await this[kind](dice)
    const { visible } = await this.world.sessions.rows(this.conversation)
    expect(new Set(visible), `after ${kind} ${dice}`).toEqual(new Set([this.here, ...this.kept]))
  }

  async expectEachRequestAndVersion() {
    expect(this.world.model.requests.map(({ prompts }) => prompts)).toEqual(this.requests)
    const { versions } = await this.faults.stateOf(this.conversation)
    expect(new Set([this.conversation.id, ...versions])).toEqual(new Set(this.texts.keys()))
  }

  async expectEveryVersionToLoad() {
    for (const [sessionId, texts] of this.texts)
      expect((await this.world.sessions.typed(sessionId)).map(({ text }) => text)).toEqual(texts)
  }
}
