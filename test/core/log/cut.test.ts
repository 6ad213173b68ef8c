import { describe, expect, it } from 'vitest'
import { findCut } from '../../../src/core/log/cut.ts'
import { logOf, message, queued, seqOf, step, text, turn } from './logs.ts'

const cutAt = (log, id) => findCut(log, seqOf(log, id))
const ids = messages => messages.map(({ id }) => id)

describe('the cut', () => {
  const log = logOf(...turn(1, message('one')), ...turn(2, message('two')))

  it('lies before the turn that a message opened', () => {
    expect(cutAt(log, 'one')).toMatchObject({ messageClass: 'first', position: 0, length: 1, putBack: [] })
    expect(cutAt(log, 'two')).toMatchObject({ messageClass: 'followUp', position: 1, openTurn: undefined })
    expect(log[cutAt(log, 'two').length]).toMatchObject({ type: 'turn/start', data: { turn: 2 } })
  })

  it('lies before the step of a steering message, and puts back what ran before it in that step', () => {
    const waiting = [message('report', 'job'), message('first steer'), message('second steer'), message('later')]
    const steered = logOf(
      ['turn/start', { turn: 1 }],
      ...step(1, 1, message('one')),
      queued(...waiting),
      ...step(1, 2, message('context', 'plugin'), ...waiting),
    )

    const cut = cutAt(steered, 'second steer')

    expect(cut).toMatchObject({ messageClass: 'steering', position: 2, openTurn: 1 })
    expect(steered[cut.length]).toMatchObject({ type: 'step/start', data: { step: 2 } })
    expect(ids(cut.putBack)).toEqual(['report', 'first steer'])
  })

  it('holds the message as it was typed, not as DSH rewrote it', () => {
    const typed = { ...message('one'), content: [text('@[Plan](dsh-session:abc)')] }
    const rewritten = logOf(
      queued(typed),
      ['turn/start', { turn: 1 }],
      ...step(1, 1, { ...typed, content: [text('@Plan')] }),
    )

    expect(cutAt(rewritten, 'one').message).toEqual(typed)
  })

  it('does not exist for a reply, added context, a summary or a place outside the log', () => {
    const other = logOf(...turn(1, message('context', 'plugin')), [
      'user/message',
      message('summary'),
      { surfaceOp: {} },
    ])

    expect([-1, ...other.keys(), 99].flatMap(seq => findCut(other, seq) ?? [])).toEqual([])
  })
})
